"""Programs that run other programs, and the arguments with which they do.

Regexes here read arguments as rules do: each one is followed by a NUL.
"""

from dataclasses import dataclass

_ARGUMENT = "[^\0]*\0"
_OPERAND = f"[^-\0]{_ARGUMENT}"
_VALUE = "(?:=[^\0]*)?"
_REPORTS = ("--version", "--help")


@dataclass(frozen=True, slots=True)
class Interpreter:
    """Runs the code that its first operand is or names, or else its standard input.

    `lead` are options known to leave that so. A `filter` takes the code itself, and takes more
    from options after it. `reports` only print something.
    """

    names: str
    what: str
    lead: str = "(?:(?:-u|-B|-jar|--)\0)*"
    reports: tuple[str, ...] = _REPORTS
    filter: bool = False


@dataclass(frozen=True, slots=True)
class Wrapper:
    """Runs the command that follows `lead`. A `remote` one hands it to a shell as one line."""

    names: str
    lead: str = ""
    remote: bool = False


@dataclass(frozen=True, slots=True)
class Forms:
    """Runs what the agent chooses when the arguments match `regex`, or whatever they are."""

    names: str
    what: str
    regex: str | None = None


Runner = Interpreter | Wrapper | Forms


def _any(*forms: str) -> str:
    return "|".join(forms)


def _option(options: str) -> str:
    """Anywhere among the arguments."""
    return f"(?:^|\0)(?:{options})\0"


def _short(letters: str) -> str:
    """Alone, among other letters, or with its value attached."""
    return f"-[A-Za-z]*[{letters}][^\0]*"


def _verb(verbs: str, then: str = "", before: str = f"--[a-z-]+={_ARGUMENT}") -> str:
    """A subcommand after the global options `before`, and with `then` somewhere after it."""
    later = f"(?:{_ARGUMENT})*(?:{then})\0" if then else ""
    return f"^(?:{before})*(?:{verbs})\0{later}"


def _globals(valued: str, switches: str) -> str:
    return f"--[a-z-]+={_ARGUMENT}|(?:{valued})\0{_ARGUMENT}|(?:{switches})\0"


_SOMETHING = "[^-\0][^\0]*"
_GIT = _globals("-C|--git-dir|--work-tree|--namespace", "-[pP]|--no-[a-z-]+|--paginate|--bare")
_DOCKER = _globals("-[cHl]|--context|--host|--config|--log-level", "-D|--debug|--tls[a-z]*")
_KUBECTL = _globals("-[nsv]|--namespace|--context|--kube[a-z-]+|--cluster|--user|--server", "-A")
_SYSTEMD = _globals("-[HM]", "-q|--user|--system|--now|--force|--full|--runtime|--no-[a-z-]+")
_PACKAGES = _globals("--prefix|-C", "-[ygqv]+|--yes|--global|--quiet")

# The best-known come first: a glob is reported with the first one that it covers.
RUNNERS: tuple[Runner, ...] = (
    Interpreter(
        "bash sh dash zsh ksh mksh ash csh tcsh fish rbash yash nu elvish xonsh "
        "pwsh powershell cmd",
        "a shell",
        lead="(?:(?:-[eux]+|--)\0)*",
    ),
    Interpreter(
        "python pypy ipython jython micropython", "an interpreter", reports=(*_REPORTS, "-V")
    ),
    Interpreter(
        "node nodejs deno bun tsx ts-node qjs perl ruby irb jruby php lua luajit",
        "an interpreter",
        reports=(*_REPORTS, "-v"),
    ),
    Interpreter(
        "java jshell jrunscript groovy scala kotlin clojure r rscript julia octave tclsh wish "
        "expect guile racket sbcl clisp ghci runghc erl escript elixir iex swift osascript mono",
        "an interpreter",
        reports=(*_REPORTS, "-version"),
    ),
    Interpreter(
        "awk gawk mawk nawk sed gsed",
        "an interpreter",
        lead=f"(?:-[nErsuz]+\0|-F[^\0]{_ARGUMENT}|-F\0{_ARGUMENT})*(?:-e\0)?",
        filter=True,
    ),
    Wrapper("sudo doas pkexec", f"(?:-n\0|-H\0|-u\0{_ARGUMENT}|--\0)*"),
    Wrapper("env", f"(?:-i\0|\\w+={_ARGUMENT})*"),
    Wrapper("nice ionice", "(?:-[cn]\0?-?[0-9]+\0)*"),
    Wrapper("timeout gtimeout", "[0-9.]+[smhd]?\0"),
    Wrapper("nohup setsid time command builtin exec busybox toybox caffeinate xcrun fakeroot"),
    Wrapper("npx pnpx bunx uvx", "(?:-y\0|--yes\0)?"),
    Wrapper("ssh rsh mosh autossh", f"(?:-[nqT]\0|-[pil]\0{_ARGUMENT})*{_OPERAND}", remote=True),
    Forms(
        "xargs parallel watch entr su runuser sg newgrp chroot nsenter unshare setpriv capsh bwrap "
        "firejail sandbox-exec flock stdbuf taskset chrt prlimit setarch numactl cpulimit script "
        "screen tmux at batch systemd-run run0 run-parts start-stop-daemon daemonize sshpass "
        "proxychains torsocks rlwrap eval source ld.so ld-linux.so ld-linux-x86-64.so "
        "ld-linux-aarch64.so open xdg-open direnv hyperfine",
        "starts other programs",
    ),
    Forms("strace ltrace gdb lldb valgrind perf bpftrace dtrace", "starts the program it inspects"),
    Forms(
        "vi vim vim.basic vim.tiny view vimdiff nvim ex ed emacs emacsclient nano pico micro hx "
        "joe code sudoedit",
        "is an editor that can start a shell",
    ),
    Forms("less more most pg man info", "is a pager that can start a shell"),
    Forms(
        "sqlite psql mysql mariadb duckdb mongosh ftp sftp lftp smbclient dc gnuplot m4",
        "has a command that starts a shell",
    ),
    Forms(
        "openclaw claude codex gemini aider opencode",
        "is an agent that runs commands of its own",
    ),
    Forms("find gfind bfs", "runs a command for each file", _option("-exec|-execdir|-ok|-okdir")),
    Forms(
        "fd fdfind",
        "runs a command for each file",
        _option(f"-[HIu]*[xX]|--exec(?:-batch)?{_VALUE}"),
    ),
    Forms("rg", "runs a command for each file", _option(f"--(?:pre|hostname-bin){_VALUE}")),
    Forms("sort gsort", "runs a compressor of its choice", _option(f"--co[a-z-]*{_VALUE}")),
    Forms("split", "pipes into a command", _option(f"--f[a-z]*{_VALUE}")),
    Forms(
        "tar gtar bsdtar",
        "runs a command of its choice",
        _any(
            _option(f"{_short('IF')}|--(?:to-c|use|checkpoint-|r[sm][ht]-|inf|new-v)[^\0]*"),
            f"^[A-Za-z]*[IF][A-Za-z]*\0{_ARGUMENT}{_ARGUMENT}",
        ),
    ),
    Forms("zip", "runs a command to test the archive", _option("-TT[^\0]*|--unzip-c[^\0]*")),
    Forms("cpio", "runs a remote shell of its choice", _option("--rsh[^\0]*")),
    Forms("rsync", "runs a remote shell of its choice", _option(f"{_short('e')}|--rs[hy][^\0]*")),
    Forms("scp", "runs a transport of its choice", _option(_short("SoFD"))),
    Forms(
        "nc ncat netcat",
        "runs a program on a socket",
        _option(f"{_short('ec')}|--[a-z-]*exec[^\0]*"),
    ),
    Forms(
        "socat", "runs a program on a socket", "(?:EXEC|exec|SYSTEM|system|SHELL|shell):[^\0]*\0"
    ),
    Forms("nmap", "runs scripts", _option(f"--script{_VALUE}")),
    Forms("tcpdump", "runs a command on each capture", _option(_short("z"))),
    Forms("wget", "runs a program to ask for a password", _option("--use-a[^\0]*")),
    Forms("ip", "runs a command in a namespace", _verb("netns|vrf", "exec")),
    Forms("crontab", "schedules commands", f"^(?:-u\0{_ARGUMENT})?(?:\0\0|-e?\0|{_OPERAND})"),
    Forms("launchctl", "starts programs", _verb("submit|load|bootstrap|asuser|bsexec")),
    Forms(
        "systemctl",
        "installs a unit of its choice",
        _any(_verb("link|enable", "[^\0]*/[^\0]*", _SYSTEMD), _verb("edit", "--stdin", _SYSTEMD)),
    ),
    Forms(
        "git",
        "runs a command of its choice",
        _any(
            _verb(f"-c|--config-env{_VALUE}|--exec-path=[^\0]*", before=_GIT),
            _verb("clone|fetch|pull|ls-remote|push|archive", "--(?:upl|rece|exe)[^\0]*", _GIT),
            _verb("clone", f"-[uc][^\0]*|--(?:config|template){_VALUE}", _GIT),
            _verb("rebase|difftool", f"-x[^\0]*|--(?:exec|extcmd){_VALUE}", _GIT),
            _verb("grep", "-O[^\0]*|--op[^\0]*", _GIT),
            _verb("bisect\0run|submodule\0foreach|filter-branch|for-each-repo", "[^\0]+", _GIT),
            _verb(
                "config(?:\0--(?:global|local|system|add)|\0set)*\0[^-\0]+\\.[^\0]+",
                "[^\0]+",
                _GIT,
            ),
        ),
    ),
    Forms("hg", "runs a command of its choice", _option(f"--config{_VALUE}")),
    Forms("gh", "runs an alias or an extension", _verb("alias\0set|extension\0(?:install|exec)")),
    Forms(
        "docker podman nerdctl",
        "runs a command of its choice in a container",
        _any(
            _verb(
                "(?:container\0|service\0)?(?:run|exec|create)|(?:image\0|buildx\0)?build",
                before=_DOCKER,
            ),
            _verb("compose", "run|exec|up", _DOCKER),
        ),
    ),
    Forms("docker-compose podman-compose", "runs containers", _option("run|exec|up")),
    Forms(
        "kubectl oc",
        "runs a command of its choice in the cluster",
        _verb("exec|run|debug|attach|apply|create|replace|patch|edit|set", before=_KUBECTL),
    ),
    Forms(
        "helm", "runs a chart or a plugin", _verb("install|upgrade|plugin", _SOMETHING, _KUBECTL)
    ),
    Forms("ansible ansible-playbook ansible-console salt salt-call", "runs commands on hosts"),
    Forms(
        "make gmake bmake",
        "takes rules and variables from its arguments",
        _option(f"{_short('fE')}|--(?:ev|fi|mak)[^\0]*|[^-\0=]+=[^\0]*"),
    ),
    Forms("cmake", "runs a command or a script", _option("-E|-P[^\0]*")),
    Forms(
        "gcc g++ cc c++ clang clang++",
        "runs a wrapper or a plugin",
        _option("-wrapper|-fplugin=[^\0]*|-B[^\0]*"),
    ),
    Forms(
        "npm pnpm yarn corepack",
        "runs a package or a command of its choice",
        _any(
            _verb("exec|x|dlx|explore|init|create|install|i|add|node", _SOMETHING, _PACKAGES),
            _option(f"--(?:script-shell|node-options){_VALUE}"),
        ),
    ),
    Forms(
        "pip pipx uv poetry pdm pipenv conda mamba micromamba gem bundle composer cargo go dotnet "
        "cpan cpanm luarocks brew nix nix-env mise asdf",
        "runs a package or a command of its choice",
        _any(
            _verb(
                "(?:pip\0|tool\0)?(?:install|download|wheel|add|require|run|exec)",
                _SOMETHING,
                _PACKAGES,
            ),
            _option(f"--?(?:toolexec|exec){_VALUE}"),
        ),
    ),
    Forms("nix-shell", "runs a package or a command of its choice"),
    Forms(
        "apt apt-get aptitude dnf yum zypper apk snap flatpak port",
        "runs a package's scripts or a hook",
        _any(
            _verb("install|reinstall|localinstall|add|run", _SOMETHING, _PACKAGES),
            _option("-o[^\0]*|--option[^\0]*"),
        ),
    ),
    Forms(
        "dpkg rpm pacman",
        "runs a package's scripts or a hook",
        _option(f"-[iUE][vh]*|-Sy*u?|--(?:install|upgrade|eval|pipe|p[a-z]+-invoke){_VALUE}"),
    ),
)

# An agent that can write decides what these run, whatever their arguments.
OBEY_WORKING_DIRECTORY = (
    "git hg svn gh make gmake bmake cmake ninja meson just task rake scons bazel buck ant mvn "
    "gradle gradlew mvnw sbt lein mix npm npx pnpm pnpx yarn bun bunx deno corepack pip pipx uv "
    "poetry pdm pipenv hatch tox nox pytest mypy pre-commit cargo go dotnet swift xcodebuild "
    "bundle composer jest vitest eslint prettier webpack vite terraform tofu pulumi vagrant "
    "docker-compose podman-compose mise"
)

# What only prints something, for a program that is dangerous whatever else it is given.
ONLY_REPORTS = f"^(?:{'|'.join(_REPORTS)})\0$"
