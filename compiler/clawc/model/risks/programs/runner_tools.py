"""Runners with subcommands: version control, containers, clusters, builds and packages."""

from clawc.model.risks.programs.runner_kinds import (
    VALUE,
    Forms,
    either,
    global_options,
    option,
    short,
    verb,
)

_SOMETHING = "[^-\0][^\0]*"
_GIT = global_options("-C|--git-dir|--work-tree|--namespace", "-[pP]|--[a-z-]+")
_DOCKER = global_options("-[cHl]|--[a-z-]+", "-D|--debug|--tls|--tlsverify")
_COMPOSE = global_options("-[fp]|--[a-z-]+", "--[a-z-]+")
_KUBECTL = global_options("-[nsv]|--[a-z-]+", "-A|--(?:insecure|disable|match|warnings)-[a-z-]+")
_SYSTEMD = global_options("-[HM]", "-[a-z]|--[a-z-]+")
_PACKAGES = global_options("--[a-z-]+|-[Cw]", "-[A-Za-z]+|--[a-z-]+|\\+[^\0]+")

_SETS_CONFIG = "set|--(?:global|local|system|worktree|add|replace-all)|(?:-f\0|--file[=\0])[^\0]+"

TOOLS: tuple[Forms, ...] = (
    Forms(
        "systemctl",
        "installs a unit of its choice",
        either(
            verb("link|enable", "[^\0]*/[^\0]*", _SYSTEMD),
            verb("edit", "--stdin", _SYSTEMD),
            verb("set-environment", _SOMETHING, _SYSTEMD),
        ),
    ),
    Forms(
        "git",
        "runs a command of its choice",
        either(
            verb(f"-c|--config-env{VALUE}|--exec-path=[^\0]*", before=_GIT),
            verb(
                "clone|fetch|pull|ls-remote|push|archive|fetch-pack|send-pack",
                "--(?:upl|rece|exe)[^\0]*",
                _GIT,
            ),
            verb("clone", f"-[uc][^\0]*|--(?:config|template){VALUE}", _GIT),
            verb("rebase|difftool", f"{short('x')}|--ex[^\0]*", _GIT),
            verb("send-email", "--(?:[a-z]+-cmd|smtp-server)[^\0]*", _GIT),
            verb("instaweb|daemon", "-[db][^\0]*|--(?:httpd|browser|access-hook)[^\0]*", _GIT),
            verb("grep", f"{short('O')}|--op[^\0]*", _GIT),
            verb(
                "bisect\0run|submodule(?:\0-q|\0--quiet)?\0foreach|filter-branch|merge-index|for-each-repo",
                "[^\0]+",
                _GIT,
            ),
            verb(
                f"config(?:\0(?:{_SETS_CONFIG}))*\0[^-\0]+\\.[^\0]+",
                "[^\0]+",
                _GIT,
            ),
        ),
    ),
    Forms("hg", "runs a command of its choice", option(f"--config{VALUE}")),
    Forms("svn", "runs a command of its choice", option("--(?:[a-z0-9]+-cmd|config-option)[^\0]*")),
    Forms(
        "gh",
        "runs an alias, an extension or a remote shell",
        verb("alias\0(?:set|import)|ext(?:ensions?)?\0(?:install|exec)|(?:codespace|cs)\0ssh"),
    ),
    Forms(
        "docker podman nerdctl",
        "runs a command of its choice in a container",
        either(
            verb(
                "(?:container\0|service\0)?(?:run|exec|create)|(?:image\0|buildx\0)?build|plugin\0install|stack\0deploy",
                before=_DOCKER,
            ),
            verb(f"compose\0(?:{_COMPOSE})*(?:run|exec|up|build)", before=_DOCKER),
        ),
    ),
    Forms("docker-compose podman-compose", "runs containers", option("run|exec|up")),
    Forms(
        "kubectl oc",
        "runs a command of its choice in the cluster",
        verb("exec|run|debug|attach|apply|create|replace|patch|edit|set", before=_KUBECTL),
    ),
    Forms(
        "kubectl oc",
        "runs the credential helper that its config names",
        verb("config", "set|set-credentials", _KUBECTL),
    ),
    Forms("pytest", "loads a plugin of its choice", option("-p[^\0]*")),
    Forms(
        "terraform tofu",
        "runs the providers of a folder of its choice",
        option("-chdir=[^\0]*|-from-module[^\0]*|-plugin-dir[^\0]*"),
    ),
    Forms("helm", "runs a chart or a plugin", verb("install|upgrade|plugin", _SOMETHING, _KUBECTL)),
    Forms(
        "lxc incus ctr crictl machinectl multipass limactl vagrant",
        "runs a command of its choice in a container or a machine",
        option("exec|run|shell|ssh"),
    ),
    Forms("gcloud az", "runs a command of its choice on a host", option("ssh|run-command")),
    Forms(
        "aws",
        "runs a command of its choice on a host",
        option("ssm|ecs|emr|ec2-instance-connect")
        + "(?:[^\0]*\0)*(?:ssh|send-command|start-session|execute-command)\0",
    ),
    Forms("ansible ansible-playbook ansible-console salt salt-call", "runs commands on hosts"),
    Forms(
        "make gmake bmake",
        "takes rules and variables from its arguments",
        option(f"{short('fE')}|--(?:ev|fi|mak)[^\0]*|[^-\0=]+=[^\0]*"),
    ),
    Forms("just", "runs a command of its choice", option(f"-c|--(?:command|shell|set){VALUE}")),
    Forms("rake", "runs code from its arguments", option("-[eEp][^\0]*|--execute[^\0]*")),
    Forms("tox", "runs a command of its choice", option(f"exec|e|-x|--override{VALUE}")),
    Forms("mvn mvnw", "runs a plugin of its choice", option("exec:(?:exec|java)|-Dexec\\.[^\0]*")),
    Forms("gradle gradlew", "runs a script of its choice", option(f"-I|--init-script{VALUE}")),
    Forms("bazel bazelisk", "runs a command of its choice", option(f"--run_under{VALUE}")),
    Forms("rustc", "runs a linker of its choice", option("(?:-C|--codegen=)?linker=[^\0]*")),
    Forms("cmake", "runs a command or a script", option("-E|-P[^\0]*")),
    Forms(
        "gcc g++ cc c++ clang clang++",
        "runs a wrapper or a plugin",
        option("-wrapper|-fplugin=[^\0]*|-B[^\0]*"),
    ),
    Forms(
        "npm pnpm yarn corepack",
        "runs a package or a command of its choice",
        either(
            verb(
                "exec|x|dlx|explore|init|create|install|i|in|add|node|config\0set|set",
                _SOMETHING,
                _PACKAGES,
            ),
            option(f"--(?:script-shell|node-options){VALUE}"),
        ),
    ),
    Forms(
        "pip pipx uv poetry pdm pipenv conda mamba micromamba gem bundle composer cargo go dotnet "
        "cpan cpanm luarocks brew nix nix-env mise asdf rustup",
        "runs a package or a command of its choice",
        either(
            verb(
                "(?:pip\0|tool\0)?(?:install|download|wheel|add|require|run|exec)",
                _SOMETHING,
                _PACKAGES,
            ),
            option(f"--?(?:toolexec|exec){VALUE}"),
        ),
    ),
    Forms("nix-shell", "runs a package or a command of its choice"),
    Forms(
        "apt apt-get aptitude dnf yum zypper apk snap flatpak port",
        "runs a package's scripts or a hook",
        either(
            verb("install|reinstall|localinstall|add|run", _SOMETHING, _PACKAGES),
            option("-[oc][^\0]*|--(?:option|config-file)[^\0]*"),
        ),
    ),
    Forms(
        "dpkg rpm pacman",
        "runs a package's scripts or a hook",
        option(
            f"-[iUE][vh]*|-Sy*u?|--(?:install|upgrade|eval|pipe|p[a-z]+-invoke|status-logger){VALUE}"
        ),
    ),
)
