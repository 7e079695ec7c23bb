"""Programs that run other programs, and the arguments with which they do."""

from clawc.model.risks.programs.runner_kinds import (
    ARGUMENT,
    OPERAND,
    REPORTS,
    VALUE,
    Forms,
    Interpreter,
    Runner,
    Wrapper,
    either,
    option,
    short,
    verb,
)
from clawc.model.risks.programs.runner_tools import TOOLS

# The best-known come first: a glob is reported with the first one that it covers.
RUNNERS: tuple[Runner, ...] = (
    Interpreter(
        "bash sh dash zsh ksh mksh ash rbash",
        "a shell",
        lead="(?:(?:-[eux]*o\0pipefail|-[eux]+|--)\0)*",
        keeps_to_its_script=True,
    ),
    Interpreter("python", "an interpreter", reports=(*REPORTS, "-V"), keeps_to_its_script=True),
    Interpreter(
        "node nodejs perl ruby osascript",
        "an interpreter",
        reports=(*REPORTS, "-v"),
        keeps_to_its_script=True,
    ),
    Interpreter("csh tcsh fish yash nu elvish xonsh osh pwsh powershell cmd", "a shell"),
    Interpreter(
        "pypy jython micropython deno bun tsx ts-node qjs jruby php lua luajit raku java "
        "jrunscript groovy scala kotlin clojure rscript julia octave tclsh wish expect guile "
        "racket clisp runghc escript elixir swift mono",
        "an interpreter",
        reports=(*REPORTS, "-version", "-v", "-V"),
    ),
    Forms("ipython irb jshell r sbcl ghci erl iex", "is an interpreter that runs its input"),
    Interpreter(
        "awk gawk mawk nawk original-awk sed gsed",
        "an interpreter",
        lead=f"(?:-[nErsuzi]+\0|-F[^\0]{ARGUMENT}|-[Fv]\0{ARGUMENT})*(?:-[ef]\0)?",
        filter=True,
        keeps_to_its_script=True,
    ),
    Wrapper("sudo doas pkexec", f"(?:-n\0|-H\0|-u\0{ARGUMENT}|--\0)*"),
    Wrapper("env", f"(?:-i\0|(?:LANG|LC_\\w+|TZ|TERM)={ARGUMENT})*"),
    Wrapper("nice ionice", "(?:-[cn]\0?-?[0-9]+\0)*"),
    Wrapper("timeout gtimeout", "[0-9.]+[smhd]?\0"),
    Wrapper("nohup setsid time command builtin exec busybox toybox caffeinate xcrun fakeroot"),
    Wrapper("npx pnpx bunx uvx", "(?:-y\0|--yes\0)?"),
    Wrapper("ssh rsh mosh autossh", f"(?:-[nqT]\0|-[pil]\0{ARGUMENT})*{OPERAND}", remote=True),
    Forms(
        "xargs parallel watch entr su runuser sg newgrp chroot nsenter unshare setpriv capsh bwrap "
        "firejail sandbox-exec flock stdbuf taskset chrt prlimit setarch numactl cpulimit script "
        "screen tmux at batch systemd-run run0 run-parts start-stop-daemon daemonize sshpass "
        "proxychains torsocks rlwrap eval source ld.so ld-linux.so ld-linux-x86-64.so "
        "ld-linux-aarch64.so open xdg-open direnv hyperfine coreutils chronic unbuffer faketime "
        "eatmydata logsave gosu su-exec runcon proot schroot tini dumb-init xvfb-run torify "
        "dbus-run-session dbus-launch systemd-inhibit systemd-cat systemd-nspawn linux32 linux64 "
        "watchexec nodemon pm2 fzf pdsh pssh clush xterm",
        "starts other programs",
    ),
    Forms("strace ltrace gdb lldb valgrind perf bpftrace dtrace", "starts the program it inspects"),
    Forms(
        "vi vim vim.basic vim.tiny view vimdiff nvim ex ed emacs emacsclient nano pico micro hx "
        "joe code sudoedit",
        "is an editor that can start a shell",
    ),
    Forms("less zless more most pg man info", "is a pager that can start a shell"),
    Forms(
        "sqlite psql mysql mariadb duckdb mongosh ftp sftp lftp smbclient dc gnuplot m4",
        "has a command that starts a shell",
    ),
    Forms(
        "openclaw claude codex gemini aider opencode",
        "is an agent that runs commands of its own",
    ),
    Forms("find gfind bfs", "runs a command for each file", option("-exec|-execdir|-ok|-okdir")),
    Forms(
        "fd fdfind",
        "runs a command for each file",
        option(f"-[HIu]*[xX]|--exec(?:-batch)?{VALUE}"),
    ),
    Forms("rg", "runs a command for each file", option(f"--(?:pre|hostname-bin){VALUE}")),
    Forms("sort gsort", "runs a compressor of its choice", option(f"--co[a-z-]*{VALUE}")),
    Forms("ag ack bat batcat", "runs a pager of its choice", option(f"--pager{VALUE}")),
    Forms("install ginstall", "runs a program to strip files", option("--strip-[^\0]*")),
    Forms("sdiff diff3", "runs a diff of its choice", option("--d[^\0]*")),
    Forms("arch ssh-agent", "starts other programs", option("[^-\0][^\0]*")),
    Forms("mail mailx mutt", "has a command that starts a shell", option("-[~eE]|--exec[^\0]*")),
    Forms("pandoc", "runs a filter", option("-[FL][^\0]*|--(?:fil|lua-f|pdf-engine)[^\0]*")),
    Forms(
        "tex latex pdftex pdflatex xetex xelatex luatex lualatex",
        "runs the commands in a document",
        option("--?(?:shell-e|enable-w)[^\0]*"),
    ),
    Forms("gs ghostscript", "runs the commands in a document", option("-d(?:NO|DELAY)SAFER")),
    Forms(
        "yt-dlp youtube-dl aria2c",
        "runs a command on each download",
        option("--(?:exec|netrc-cmd|on-(?:bt-)?download-)[^\0]*"),
    ),
    Forms(
        "restic rclone borg",
        "runs a transport or a password helper of its choice",
        option(f"--(?:[a-z-]+-command|sftp-ssh|rsh){VALUE}"),
    ),
    Forms(
        "chrome chromium chromium-browser google-chrome",
        "starts its processes through a command of its choice",
        option(f"--(?:[a-z]+-cmd-prefix|gpu-launcher|browser-subprocess-path){VALUE}"),
    ),
    Forms("split", "pipes into a command", option(f"--f[a-z]*{VALUE}")),
    Forms(
        "tar gtar bsdtar",
        "runs a command of its choice",
        either(
            option(f"{short('IF')}|--(?:to-c|use|checkpoint-|r[sm][ht]-|inf|new-v)[^\0]*"),
            f"^[A-Za-z]*[IF][A-Za-z]*\0{ARGUMENT}{ARGUMENT}",
        ),
    ),
    Forms("zip", "runs a command to test the archive", option("-TT[^\0]*|--unzip-c[^\0]*")),
    Forms("cpio", "runs a remote shell of its choice", option("--rsh[^\0]*")),
    Forms("rsync", "runs a remote shell of its choice", option(f"{short('e')}|--rs[hy][^\0]*")),
    Forms("scp sshfs ssh-copy-id", "runs a transport of its choice", option(short("SoFD"))),
    Forms(
        "nc ncat netcat",
        "runs a program on a socket",
        option(f"{short('ec')}|--[a-z-]*exec[^\0]*"),
    ),
    Forms(
        "socat", "runs a program on a socket", "(?:EXEC|exec|SYSTEM|system|SHELL|shell):[^\0]*\0"
    ),
    Forms("nmap", "runs scripts", option(f"--script{VALUE}")),
    Forms("tcpdump", "runs a command on each capture", option(short("z"))),
    Forms(
        "wget",
        "runs a program to ask for a password",
        option("--use-a[^\0]*|--config[^\0]*|(?:-e|--execute=)?use[-_]?askpass[^\0]*"),
    ),
    Forms(
        "ip",
        "runs a command in a namespace",
        option("(?:net|netns?|vrf)\0(?:e|ex|exec?)|--?b(?:a|at|atch?)?"),
    ),
    Forms("sops op", "runs a command with the secrets", option("exec-env|exec-file|run")),
    Forms(
        "openssl",
        "loads a library of its choice",
        option("-(?:engine|provider|provider-path)"),
    ),
    Forms("ssh-keygen", "loads a library of its choice", option(short("Dw"))),
    Forms(
        "gpg gpgsm",
        "runs a viewer or an agent of its choice",
        option(f"--(?:photo-viewer|[a-z]+-program|exec-path|options){VALUE}"),
    ),
    Forms("crontab", "schedules commands", f"^(?:-u\0{ARGUMENT})?(?:\0\0|-e?\0|{OPERAND})"),
    Forms("launchctl", "starts programs", verb("submit|load|bootstrap|asuser|bsexec")),
    *TOOLS,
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
ONLY_REPORTS = f"^(?:{'|'.join(REPORTS)})\0$"
