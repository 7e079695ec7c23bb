import assert from "node:assert/strict";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { after, test } from "node:test";
import { decide } from "../../guard/decide.mjs";
import { machineFacts, sessionFacts } from "../../guard/facts.mjs";
import { loginPath, realPath } from "../../guard/machine.mjs";
import { mayAttach } from "../../guard/reach.mjs";
import { briefing, promptFor } from "../../guard/wording.mjs";

const root = fs.realpathSync(fs.mkdtempSync(`${tmpdir()}/guard-`));
after(() => fs.rmSync(root, { recursive: true }));
for (const folder of ["work", "notes", "drafts", "other/deep", "state/media/outbound"]) {
  fs.mkdirSync(`${root}/${folder}`, { recursive: true });
}
for (const [link, target] of Object.entries({
  "work/out": "../other/deep",
  "work/dangling": "../other/new",
  "work/alias": ".env",
  "work/loop": "loop",
  "work/it’s": "../other/file",
  "work/state": "../state",
  shortcut: "work",
})) {
  fs.symlinkSync(target, `${root}/${link}`);
}

const MACHINE = {
  home: root,
  workspace: `${root}/work`,
  realPath,
  exists: fs.existsSync,
  protectedPaths: [`${root}/state/extensions`, `${root}/state/openclaw.json`],
  readablePaths: [`${root}/state/media`],
  hookFolders: [`${root}/shortcut/hooks`],
  staging: `${root}/state/media/outbound`,
};
const folders = [
  { path: `${root}/notes`, write: false },
  { path: "~/drafts", write: true },
];

function judged(posture, tool, params = {}, more = {}) {
  const postures = [{ tools: ["*"], files: "workspace", ...posture }];
  return decide({ agents: { a: 0 }, postures }, { agent: "a", tool, params, ...more }, MACHINE);
}

function admitted(posture, tool, paths, more) {
  return paths.filter((path) => judged(posture, tool, { path }, more).verdict !== "deny");
}

test("the login shell's PATH is read, whatever its profile prints", () => {
  fs.writeFileSync(`${root}/.profile`, "echo hello; PATH=/from/profile:$PATH");
  Object.assign(process.env, { HOME: root, SHELL: "/bin/sh" });
  assert.equal(loginPath()[0], "/from/profile");
});

test("an agent that the policy lacks gets nothing", () => {
  for (const agent of ["b", "constructor", "__proto__", undefined]) {
    for (const tool of ["session_status", "tool_call"]) {
      assert.equal(judged({}, tool, {}, { agent }).verdict, "deny");
    }
  }
});

test("an agent gets only its tools, and some only with approval", () => {
  const posture = { tools: ["tts", "mail__*"], except: ["mail__drop"], confirm: ["mail__send*"] };
  const tools = ["tts", "mail__read", "mail__send_now", "mail__drop", "mailx", "exec"];
  const verdicts = tools.map((tool) => judged(posture, tool).verdict);
  assert.deepEqual(verdicts, ["run", "run", "ask", "deny", "deny", "deny"]);
  assert.equal(judged({}, "exec", { command: "true" }).verdict, "deny");
});

test("`confirm browser` asks before acting on a page, and not before reading it", () => {
  const actions = ["snapshot", "navigate", "act", "upload", "dialog", " act", undefined];
  const verdicts = actions.map(
    (action) => judged({ confirm: ["browser"] }, "browser", { action }).verdict,
  );
  assert.deepEqual(verdicts, ["run", "run", "ask", "ask", "ask", "ask", "ask"]);
});

test("the file tools reach the workspace and the folders, by real path", () => {
  const writable = ["a", "new/a", `${root}/shortcut/a`, "~/drafts/a"];
  const readable = [...writable, "../notes/a", `${root}/state/media/a.png`];
  const outside = ["../other/a", "out/a", "out/../a", "dangling", "../notes-2", "~", "it's"];
  assert.deepEqual(admitted({ folders }, "read", [...readable, ...outside]), readable);
  assert.deepEqual(
    admitted({ folders }, "write", [...readable, ...outside.slice(0, -1)]),
    writable,
  );
  assert.equal(judged({ folders }, "read", { path: "a" }).params.path, `${root}/work/a`);
  assert.throws(() => judged({ folders }, "read", { path: "loop" }), /too many links/);
});

test("a sub-agent that was started elsewhere still reaches only the workspace", () => {
  assert.deepEqual(admitted({}, "read", ["a"], { session: { folder: `${root}/other` } }), []);
});

test("a spelling that OpenClaw would rewrite is refused", () => {
  const paths = [
    "@a",
    "file:///a",
    "a</arg_value>>",
    "a\u00a0b",
    "a.docodex",
    " a",
    "a\n",
    "~u/a",
    "a\\b",
  ];
  assert.deepEqual(admitted({ files: "anywhere", hide: ["**/x"] }, "read", paths), []);
});

test("a hidden path is refused under every name", () => {
  const hide = ["**/.env", `${root}/shortcut/keys`, "**/*.pem", "**/café"];
  const hidden = [
    ".env",
    "a/.ENV",
    "a/../.env/",
    "alias",
    ".env/a",
    "keys/a",
    ".x.pem",
    "cafe\u0301",
  ];
  const shown = [".envrc", "a.env", "keys2", "pem"];
  for (const session of [{}, { confined: true }, { sandboxed: true }]) {
    assert.deepEqual(admitted({ hide }, "write", [...hidden, ...shown], { session }), shown);
  }
  for (const container of [undefined, "/app"]) {
    const [path, session] = [`${container ?? "/workspace"}/alias`, { sandboxed: true, container }];
    assert.deepEqual(admitted({ hide }, "read", [path], { session }), []);
  }
});

test("patches and attachments are judged by each file that they name", () => {
  const posture = { folders, hide: ["**/.env"] };
  const patch = (lines) => ({ input: `*** Begin Patch\r\n${lines}\r\n*** End Patch` });
  for (const [tool, params, expected] of [
    ["apply_patch", patch("*** Add File: a\n+*** Add File: .env"), "run"],
    ["apply_patch", patch("  *** Delete File: .env"), "deny"],
    ["apply_patch", patch("*** Update File: a\n*** Move to: ../notes/a"), "deny"],
    ["message", { message: "see .env", media: "https://a.test/.env", path: "a" }, "run"],
    ["message", { attachments: [{ file_path: "../other/a" }] }, "deny"],
    ["message", { media: "MEDIA: .env" }, "deny"],
    ["nodes", { action: "screen_record", outPath: "../notes/a" }, "deny"],
    ["pdf", { pdfs: ["a", "alias"] }, "deny"],
  ]) {
    assert.equal(judged(posture, tool, params).verdict, expected, JSON.stringify(params));
  }
});

test("a reply carries no copied file where its origin would matter", () => {
  const sources = [
    "https://a.test/a.png",
    `${root}/state/media/tool/a.png`,
    "a",
    `${MACHINE.staging}/a.txt`,
    "file:a",
    ".",
    "/etc/a",
  ];
  const kept = (posture) =>
    sources.filter((each) => mayAttach({ files: "workspace", ...posture }, each, MACHINE));
  assert.deepEqual(kept({}), sources);
  assert.deepEqual(kept({ folders }), sources.slice(0, 3));
  assert.deepEqual(kept({ hide: ["**/.env"] }), sources.slice(0, 3));
  assert.deepEqual(kept({ web: ["a.test"] }), sources.slice(1));
});

test("a sandboxed session sends only what its sandbox has", () => {
  const [own, other] = ["own", "other"].map((name) => `${root}/boxes/${name}`);
  const machine = { ...MACHINE, sandboxes: [own], sharedPaths: [`${root}/boxes`] };
  const [inWorkspace, copy] = [`${root}/work/a`, `${MACHINE.staging}/a`];
  const sources = [`${own}/a`, `${own}/.env`, copy, inWorkspace, `${other}/a`, `${own}/../b`, "a"];
  const sent = (posture, seesWorkspace) =>
    sources.filter((each) =>
      mayAttach({ files: "workspace", ...posture }, each, machine, {
        sandboxed: true,
        seesWorkspace,
      }),
    );
  assert.deepEqual(sent({}), sources.slice(0, 3));
  assert.deepEqual(sent({}, true), sources.slice(0, 4));
  assert.deepEqual(sent({ hide: ["**/.env"] }, true), [`${own}/a`, inWorkspace]);
});

test("no agent lists the attachments, or reads the copy of one that was to be sent", () => {
  const paths = ["state/media/inbound/a", "state/media/outbound/a"];
  assert.deepEqual(admitted({ folders }, "ls", paths), []);
  assert.deepEqual(admitted({ folders }, "read", paths), [paths[0]]);
  assert.deepEqual(admitted({ files: "anywhere", hide: ["**/x"] }, "read", paths), [paths[0]]);
});

test("no file tool writes a workspace's hooks", () => {
  const others = ["hooks.md", "src/hooks/a/index.js"];
  const paths = ["hooks/a/handler.js", "a/../Hooks/a/HOOK.md", ...others];
  for (const session of [{}, { confined: true }, { sandboxed: true }]) {
    assert.deepEqual(admitted({}, "write", paths, { session }), others);
  }
});

test("a sandbox without a shell gets no module that its file tools would import", () => {
  const others = ["a.txt", "src/main.py", "src/a/__init__.py"];
  const paths = [
    "secrets.py",
    "/workspace/RE.pyc",
    "json/__init__.py",
    "a/../a.abi3.so",
    ...others,
  ];
  const session = { sandboxed: true };
  assert.deepEqual(admitted({}, "write", paths, { session }), others);
  const exec = { mode: "full", host: "sandbox" };
  assert.deepEqual(admitted({ exec }, "write", paths, { session }), paths);
});

test("a message can neither hide a command behind a button nor edit a prompt", () => {
  const button = (more) => ({
    presentation: { blocks: [{ type: "buttons", buttons: [{ label: "Deny", ...more }] }] },
  });
  const plain = [{ action: "send", message: "/approve" }, button({ url: "https://example.org" })];
  const forged = [
    button({ action: { type: "command", command: "/approve 1 once" } }),
    button({ value: "/pair" }),
    { presentation: JSON.stringify(button({ value: "/pair" }).presentation) },
    { action: "edit", messageId: "7", message: "Run df?" },
  ];
  const runs = (params) => judged({ tools: ["message"] }, "message", params).verdict === "run";
  assert.deepEqual([...plain, ...forged].filter(runs), plain);
});

test("session_status takes only its own session, or a sub-agent's", () => {
  const child = "agent:b:subagent:123e4567-e89b-42d3-a456-426614174000";
  const own = [{}, ...["current", child].map((sessionKey) => ({ sessionKey }))];
  const others = [{ sessionKey: "main" }, { session_key: "agent:a:telegram:direct:1" }];
  const runs = (params) => judged({}, "session_status", params).verdict === "run";
  assert.deepEqual([...own, ...others].filter(runs), own);
});

test("no agent sends a file from the default workspace or a sandbox, unless that is its own", () => {
  const state = `${root}/state`;
  for (const name of ["workspace", "sandboxes"]) fs.mkdirSync(`${state}/${name}`);
  const machineOf = (workspace, version, entries = { a: {}, b: {} }) => {
    const [config, agent] = [
      { current: () => ({ agents: { entries } }) },
      { resolveAgentWorkspaceDir: () => workspace },
    ];
    return machineFacts({ version, config, agent, state: { resolveStateDir: () => state } }, "a");
  };
  const posture = { tools: ["message"], files: "workspace" };
  const staging = `${state}/media/outbound`;
  const sent = (machine) => [
    ...["a", `${state}/workspace/a`, `file://${state}/workspace/a`, `${state}/sandboxes/b/a`].map(
      (media) => {
        const call = {
          agent: "a",
          tool: "message",
          params: { media },
          session: { confined: true },
        };
        return decide({ agents: { a: 0 }, postures: [posture] }, call, machine).verdict === "run";
      },
    ),
    mayAttach(posture, `${staging}/a`, machine),
  ];
  const [other, owner] = [MACHINE.workspace, `${state}/workspace`];
  assert.deepEqual(sent(machineOf(other, "2026.8.2")), [true, false, false, false, false]);
  assert.deepEqual(sent(machineOf(owner, "2026.9.4")), [true, true, false, false, false]);
  // OpenClaw itself keeps the sandboxes apart from here on, and one agent has no other's files.
  assert.ok(sent(machineOf(owner, "2026.9.10")).every(Boolean));
  assert.ok(sent(machineOf(other, "2026.8.2", { a: {} })).every(Boolean));
});

test("no agent writes the guard, the config or a plugin", () => {
  const paths = [
    "state/extensions/clawc-guard/a",
    "state/OpenClaw.json",
    "state/openclaw.json.bak",
    ".openclaw/extensions/a/b",
    "@state/openclaw.json",
  ];
  assert.deepEqual(admitted({ files: "anywhere" }, "write", [...paths, "state/a"]), ["state/a"]);
});

test("no file tool writes a repository's own files, under any name", () => {
  fs.mkdirSync(`${root}/work/Store/objects`, { recursive: true });
  fs.writeFileSync(`${root}/work/Store/HEAD`, "");
  fs.symlinkSync(".git", `${root}/work/meta`);
  const own = [".git", ".git/config", "a/.GIT/info/attributes", ".g\u200cit/a", "meta/config"];
  own.push("a.git/config", "a/HEAD", "Store/config", ".openclaw/worktree-setup.sh");
  const others = [".gitignore", ".github/a", "head/a", "HEAD.md", "config"];
  for (const session of [{}, { confined: true }, { sandboxed: true }]) {
    assert.deepEqual(admitted({}, "write", [...own, ...others], { session }), others);
  }
  assert.deepEqual(admitted({}, "read", [".git/config"]), [".git/config"]);
});

test("only an agent that runs anything on the gateway chooses where a sub-agent works", () => {
  const usual = [{}, { cwd: "", worktree: false, visible: true }, { cwd: MACHINE.workspace }];
  const elsewhere = [{ cwd: `${root}/work/a` }, { worktree: true }, { project_git_url: "a" }];
  const started = (exec) =>
    [...usual, ...elsewhere].filter(
      (params) => judged({ exec }, "sessions_spawn", params).verdict === "run",
    );
  assert.deepEqual(started(undefined), usual);
  assert.deepEqual(started({ mode: "full", host: "sandbox" }), usual);
  assert.deepEqual(started({ mode: "full", host: "gateway" }), [...usual, ...elsewhere]);
});

test("web_fetch reaches only the listed hosts", () => {
  const web = ["a.test", "*.b.test"];
  const reached = [
    "http://a.test",
    "https://A.TEST.:8443/x",
    "https://x.y.b.test",
    " https://a.test",
  ];
  const others =
    String.raw`https://b.test https://xa.test https://a.test.c.test https://a.test@c.test
    https://u@a.test https://c.test\@a.test https://c.test#a.test ftp://a.test a.test`.split(/\s+/);
  const runs = (url, session) =>
    judged({ web }, "web_fetch", { url }, { session }).verdict === "run";
  assert.deepEqual(
    [...reached, ...others].filter((url) => runs(url)),
    reached,
  );
  assert.equal(runs(reached[0], { followsRedirects: true }), false);
});

test("under `web` a media tool takes no address, as it would follow redirects", () => {
  for (const pdf of ["https://a.test/a", "@https://c.test/a", " MEDIA : http://c.test/a"]) {
    const session = { confined: true };
    assert.equal(judged({ web: ["a.test"] }, "pdf", { pdf }, { session }).verdict, "deny");
    assert.equal(judged({}, "pdf", { pdf }, { session }).verdict, "run");
  }
});

test("a prompt shows every argument, and a command whole or not at all", () => {
  const params = { body: "x".repeat(5000), to: "a@b.test\u202e" };
  const { title, description } = promptFor({ agent: "a", tool: "mail__send", params });
  assert.equal(title, "Allow mail__send for a?");
  assert.match(description, /more characters\)","to":"a@b\.test\\u\{202e\}"\}$/);
  assert.ok(description.length <= 512);
  assert.equal(
    promptFor({ agent: "a", tool: "exec", params: { command: params.body } }),
    undefined,
  );
});

test("the briefing has an agent's limits, and is empty without any", () => {
  const exec = {
    mode: "ask",
    allow: [{ pattern: "df", text: "df -h" }],
    deny: [{ pattern: "rm" }],
  };
  assert.match(briefing({ exec, web: ["a.test"] }), /- df -h.*refused:\n- rm.*a\.test/s);
  assert.equal(briefing({ tools: ["read"] }), "");
});

test("a session that was taken out of its sandbox is held to its folders", () => {
  const agent = {
    resolveAgentWorkspaceDir: () => MACHINE.workspace,
    session: { getSessionEntry: () => ({ sandboxMode: "off" }) },
  };
  const current = () => ({ agents: { defaults: { sandbox: { mode: "non-main" } } } });
  const session = sessionFacts({ agent, config: { current } }, "a", "agent:a:group");
  const paths = [`${root}/notes/a`, `${root}/other/a`];
  assert.deepEqual(admitted({ folders }, "read", paths, { session }), [paths[0]]);
});

test("a confirmed tool asks even if it has a carrier's name", () => {
  assert.equal(judged({ confirm: ["wait"] }, "wait").verdict, "ask");
  assert.equal(judged({ tools: [] }, "wait").verdict, "run");
});

test("a fetch provider counts as following redirects, even if only the environment sets it up", () => {
  const follows = (fetch, entries) => {
    const config = { tools: { web: { fetch } }, plugins: { entries } };
    const agent = { resolveAgentWorkspaceDir: () => "/work" };
    return sessionFacts({ config: { current: () => config }, agent }, "a").followsRedirects;
  };
  const none = { maxRedirects: 0 };
  delete process.env.FIRECRAWL_API_KEY;
  assert.deepEqual(
    [{}, none, { ...none, provider: "x" }].map((each) => follows(each)),
    [true, false, true],
  );
  process.env.FIRECRAWL_API_KEY = "made-up";
  assert.deepEqual(
    [follows(none), follows(none, { firecrawl: { enabled: false } })],
    [true, false],
  );
});
