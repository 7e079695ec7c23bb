import assert from "node:assert/strict";
import { posix } from "node:path";
import { test } from "node:test";
import { decide } from "../../guard/decide.mjs";

const PROGRAMS = {
  df: "/usr/bin/df",
  git: "/usr/bin/git",
  rm: "/usr/bin/rm",
  py: "/bin/python3.11",
};
const LINKS = ["/bin/git", "./git-push", "/work/git-push"];
const MACHINE = {
  home: "/home/u",
  workspace: "/work",
  realPath: (path) => posix.resolve(path),
  findProgram: (name) =>
    LINKS.includes(name) ? PROGRAMS.git : name.startsWith("/") ? name : PROGRAMS[name],
  protectedPaths: [],
  readablePaths: [],
};
const DF = { pattern: "/usr/bin/df", argPattern: "^-h\0$", text: "/usr/bin/df -h" };
const GIT = { pattern: "/usr/bin/git" };
const PUSH = { pattern: "/usr/bin/git", argPattern: "^push\0", text: "git push ..." };
const MODES = ["always-ask", "allowlist", "ask", "auto", "full"];

function judged(exec, params, { session, tool = "exec", ...posture } = {}) {
  const all = { mode: "allowlist", host: "gateway", allow: [DF, GIT], ...exec };
  const postures = [{ tools: ["exec", "process"], files: "workspace", exec: all, ...posture }];
  const call = { agent: "a", tool, params: params.length ? { command: params } : params, session };
  return decide({ format: 1, agents: { a: 0 }, postures }, call, MACHINE);
}

function verdict(...args) {
  const { verdict, asker } = judged(...args);
  return asker ? `${asker} asks` : verdict;
}

function inEachMode(exec, params, more) {
  return MODES.map((mode) => verdict({ ...exec, mode }, params, more)).join(", ");
}

test("each mode gives its verdict, and exactly one side asks", () => {
  assert.equal(inEachMode({}, "df -h | git x"), "exec asks, run, run, run, run");
  assert.equal(inEachMode({}, "df -h; rm x"), "exec asks, deny, exec asks, review, run");
  assert.equal(inEachMode({}, "df -h > x"), "exec asks, deny, exec asks, exec asks, run");
  assert.equal(judged({ mode: "ask" }, { command: "rm x", ask: "off" }).params.ask, "always");
});

test("the guard asks where OpenClaw will not", () => {
  const session = { unprompted: true };
  assert.equal(
    inEachMode({}, "rm x", { session }),
    "guard asks, deny, guard asks, guard asks, run",
  );
  assert.equal(verdict({}, "df -h", { session }), "run");
  const python = { allow: [{ pattern: "py" }] };
  assert.equal(verdict(python, "py -c 1", { session }), "run");
  session.fullAccess = true;
  assert.equal(verdict(python, "py -c 1", { session }), "guard asks");
  assert.equal(verdict({ ...python, inlineEval: true }, "py -c 1", { session }), "run");
});

test("under `auto`, a person is asked where an added rule would skip the review", () => {
  const given = (...added) =>
    verdict({ mode: "auto" }, "df -h; rm x", { session: { hostRules: [DF, ...added] } });
  assert.equal(given({ pattern: "/usr/bin/cat" }), "review");
  for (const pattern of ["/usr/bin/rm", "*", "=command:0a1b"]) {
    assert.equal(given({ pattern }), "exec asks");
  }
});

test("the strictest rule wins", () => {
  const asks = "exec asks, guard asks, exec asks, exec asks, guard asks";
  assert.equal(inEachMode({ ask: [PUSH] }, "df -h && git push"), asks);
  assert.equal(
    inEachMode({ ask: [PUSH], deny: [PUSH] }, "git push"),
    "deny, deny, deny, deny, deny",
  );
  assert.equal(verdict({ ask: [{ pattern: "rm" }] }, "rm x"), "deny");
  assert.equal(verdict({ deny: [PUSH] }, "git pull"), "run");
});

test("an exception binds a name in any folder, and the parts of a line that is not plain", () => {
  const exec = { mode: "full", deny: [PUSH, { pattern: "/opt/tools/*" }] };
  for (const line of ["/opt/git push", "GIT push", "cd x && git 'push' >log", "/opt/tools/x"]) {
    assert.equal(verdict(exec, line), "deny", line);
  }
  assert.equal(verdict(exec, "/opt/other/x"), "run");
});

test("a prompt is refused where leaving it unanswered would exceed the policy", () => {
  const line = `sh -c '$0 "$@"' df -h > x`;
  assert.equal(verdict({ mode: "ask", fallback: "allowlist" }, line), "deny");
  assert.equal(verdict({ mode: "ask", fallback: "allowlist" }, "rm x"), "exec asks");
  assert.equal(verdict({ mode: "always-ask", fallback: "full", ask: [PUSH] }, "git push"), "deny");
  assert.equal(verdict({ mode: "ask" }, "rm x", { session: { fallsOpen: true } }), "deny");
});

test("a listed command gets no terminal, other variables or other folder", () => {
  const folders = [{ path: "/srv/notes", write: false }];
  const given = (more) => verdict({ env: ["TZ"] }, { command: "df -h", ...more }, { folders });
  for (const more of [{ env: { TZ: "UTC" } }, { workdir: "sub" }, { workdir: "/srv/notes/a" }]) {
    assert.equal(given(more), "run", JSON.stringify(more));
  }
  const workdirs = ["..", "/", "/workshop", "/srv/notes/..", "..</arg_value>>"].map((workdir) => ({
    workdir,
  }));
  for (const more of [{ pty: true }, { env: { tz: "" } }, { env: "A=b" }, ...workdirs]) {
    assert.equal(given(more), "deny", JSON.stringify(more));
  }
  assert.equal(verdict({}, "df -h", { session: { folder: "/etc" } }), "deny");
  const onNode = { command: "df -h", workdir: "/srv/notes/.. " };
  assert.equal(verdict({ host: "node" }, onNode, { folders }), "deny");
});

test("a shell around a command is never left to the host's reading of it", () => {
  const line = `nice sh -c "sh -c '\\$0' df -h > x"`;
  assert.equal(verdict({ mode: "auto" }, line), "exec asks");
  assert.equal(verdict({ mode: "ask", fallback: "allowlist" }, line), "deny");
  assert.equal(verdict({ mode: "auto" }, "rm push.sh"), "review");
});

test("a link where the agent works is not the program that it leads to", () => {
  assert.equal(verdict({}, "/bin/git x"), "run");
  for (const name of ["./git-push", "/work/git-push"])
    assert.equal(verdict({}, `${name} x`), "deny");
});

test("a link of another name does not borrow its target's rule", () => {
  const run = (name, real, pattern = `/usr/bin/${real}`) => {
    PROGRAMS[name] = `/usr/bin/${real}`;
    return inEachMode({ allow: [{ pattern }] }, `${name} x`);
  };
  const listed = "exec asks, run, run, run, run";
  for (const pair of ["pkill pgrep", "reboot systemctl", "unxz xz", "mkfs.ext4 mke2fs"]) {
    assert.equal(run(...pair.split(" ")), "exec asks, deny, exec asks, exec asks, run", pair);
  }
  for (const pair of [
    ...["python python3.11", "python3 python3.11", "awk mawk", "npm npm-cli.js", "vi vim.basic"],
    ...["cc x86_64-linux-gnu-gcc-12", "pkill pgrep pkill", "pkill pgrep /usr/bin/p*"],
  ]) {
    assert.equal(run(...pair.split(" ")), listed, pair);
  }
});

test("the call is pinned to the policy's host", () => {
  const onNode = { host: "node", node: "mac" };
  const pinned = { command: "df -h", host: "node", node: "mac", elevated: false };
  assert.deepEqual(judged(onNode, { command: "df -h", host: "auto" }).params, pinned);
  for (const more of [{ host: "gateway" }, { node: "other" }, { elevated: true }]) {
    assert.equal(verdict({ ...onNode, mode: "full" }, { command: "df", ...more }), "deny");
  }
  const sandbox = { mode: "full", host: "sandbox", elevated: true };
  assert.equal(judged(sandbox, { command: "df", elevated: true }).params.elevated, true);
});

test("on a node a program counts as it is typed", () => {
  const exec = { host: "node", allow: [DF, { pattern: "/opt/**" }, { pattern: "~/bin/x" }] };
  for (const line of ["df -h", "/usr/bin/df -h", "/opt/a/b", "/Users/me/bin/x"]) {
    assert.equal(verdict(exec, line), "run", line);
  }
  for (const line of ["./df -h", "/tmp/df -h", "/opt/../bin/sh", "sh", "bin/x"]) {
    assert.equal(verdict(exec, line), "deny", line);
  }
});

test("arguments match one at a time", () => {
  const exec = {
    allow: [
      { pattern: "df", argPattern: "^\0\0$" },
      { pattern: "rm", argPattern: "^a b$" },
    ],
  };
  assert.deepEqual(
    ["df", "df ''", "df '' ''", "/usr/bin/df", "rm a b", "missing"].map((line) =>
      verdict(exec, line),
    ),
    ["run", "deny", "deny", "deny", "run", "deny"],
  );
});

test("input to a running command counts as an unlisted command", () => {
  const tool = "process";
  for (const action of ["write", "send-keys", "submit", "paste", "new-in-a-later-release"]) {
    const expected = "guard asks, deny, guard asks, guard asks, run";
    assert.equal(inEachMode({}, { action, data: "x" }, { tool }), expected);
  }
  assert.equal(verdict({}, { action: "poll" }, { tool }), "run");
  assert.equal(verdict({}, { action: "write", eof: true }, { tool }), "run");
});

test("a refusal names the cause and the listed commands", () => {
  assert.match(judged({}, "rm x").reason, /`rm`.*\n.*\n- \/usr\/bin\/df -h/);
  assert.match(judged({}, "df -h 2>&1").reason, /no redirection/);
  const allow = Array.from({ length: 1000 }, (_, index) => ({ pattern: `/bin/p${index}` }));
  assert.match(judged({ allow }, "rm").reason, /- and \d+ more$/);
});

test("`on session` limits the gateway, and leaves a sandbox only its exceptions", () => {
  const exec = { host: "session", deny: [PUSH] };
  const boxed = { session: { sandboxed: true } };
  assert.equal(inEachMode(exec, "rm x"), "exec asks, deny, exec asks, review, run");
  assert.equal(judged(exec, "df -h").params.host, "gateway");
  assert.equal(inEachMode(exec, "rm x > y", boxed), "run, run, run, run, run");
  assert.deepEqual(judged(exec, "rm x", boxed).params, {
    command: "rm x",
    host: "sandbox",
    elevated: false,
  });
  assert.equal(verdict(exec, "git push", boxed), "deny");
  for (const moved of [{ host: "gateway" }, { host: "node" }, { elevated: true }]) {
    assert.equal(verdict(exec, { command: "df -h", ...moved }, boxed), "deny");
  }
});

test("`on session` holds an elevated command to the gateway's limits", () => {
  const exec = { host: "session", elevated: true };
  const session = { sandboxed: true };
  assert.equal(verdict(exec, { command: "rm x", elevated: true }, { session }), "deny");
  assert.equal(verdict(exec, { command: "df -h", elevated: true }, { session }), "run");
  assert.equal(judged(exec, "rm x", { session }).params.elevated, false);
  const lifted = { session: { ...session, elevated: true } };
  assert.equal(verdict(exec, "rm x", lifted), "deny");
  assert.equal(judged(exec, "df -h", lifted).params.elevated, true);
});

test("with skills' programs, a node judges a plain line that no exception matches", () => {
  const exec = { host: "node", skillPrograms: true, deny: [PUSH] };
  assert.equal(inEachMode(exec, "gog x"), "exec asks, review, review, review, run");
  for (const line of ["gog x > y", "sh -c gog", "git push"]) {
    assert.equal(verdict(exec, line), "deny");
  }
  assert.equal(verdict({ ...exec, host: "gateway" }, "rm x"), "deny");
});

test("no rule added on the host runs through `fallback` or `skill-programs`", () => {
  const given = (exec, line, ...added) =>
    verdict(exec, line, { session: { hostRules: [DF, GIT, ...added] } });
  const patient = { mode: "ask", fallback: "allowlist" };
  const skilled = { host: "node", skillPrograms: true };
  assert.equal(given(patient, "rm x"), "exec asks");
  assert.equal(given(patient, "rm x", { pattern: "/usr/bin/rm" }), "deny");
  assert.equal(given(skilled, "py x"), "review");
  assert.equal(given(skilled, "py x", { pattern: "/bin/python3.11" }), "deny");
  assert.equal(given({ ...skilled, mode: "ask" }, "py x", { pattern: "*" }), "exec asks");
});

test("`on session` leaves a prompt to `exec` only in a call that must leave the sandbox", () => {
  const exec = { host: "session", mode: "ask", elevated: true, ask: [PUSH] };
  const { asker, params } = judged(exec, "git push", {
    session: { sandboxed: true, elevated: true },
  });
  assert.deepEqual([asker, params.elevated], ["exec", true]);
});

test("a wrapper is never left to the host, which would judge only the command in it", () => {
  for (const line of ["nice df -h", "/usr/bin/flock x df -h", "NPX.exe df -h", "npm -y x df -h"]) {
    assert.equal(verdict({ mode: "auto" }, line), "exec asks", line);
    assert.equal(verdict({ mode: "ask", fallback: "allowlist" }, line), "deny", line);
  }
  assert.equal(verdict({ mode: "auto" }, "npm test"), "review");
  assert.equal(verdict({ mode: "auto" }, "rm nice"), "review");
});

test("a host's rule counts as the policy's only with exactly the policy's exceptions taken out", () => {
  const exec = { mode: "ask", fallback: "allowlist", ask: [PUSH] };
  const given = (line, rule) => verdict(exec, line, { session: { hostRules: [rule] } });
  const built = { ...GIT, argPattern: "^(?!push\0)" };
  assert.equal(given("git push", built), "exec asks");
  assert.equal(given("git push", GIT), "deny");
  assert.equal(given("df -i", DF), "exec asks");
  assert.equal(given("df -i", { ...DF, argPattern: "^(?!-a)" }), "deny");
});
