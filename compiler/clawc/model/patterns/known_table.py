"""The uses of common programs that clawc knows to be safe.

A use belongs here only if it runs no code that the model supplies, and opens no file of the model's
choice beyond what `risks/programs` says. So leave out an option that takes a file, a command or a
config, and a subcommand that unpacks an archive or prints an environment. Whatever is left out
needs an `accept`, so an omission is safe, except among the helpers in `starts`.
"""

from dataclasses import dataclass

from clawc.releases.tool_table import names

# No option or operand of these runs a program, changes anything or shows a file's content, by the
# manuals of GNU coreutils, procps and util-linux. Near misses: `ps e` shows environments, `du`,
# `wc` and `sha256sum` quote a list of names, `date -f` quotes a file, `ss -D` writes one, and a
# shell's own `printf -v` sets a variable.
HARMLESS = names(
    """
    arch basename df dirname echo expr factor false free groups hostid id logname ls
    lsblk lscpu lsmem nproc pidof pstree pwd readlink realpath seq sleep stat tr true tty uname
    uptime vmstat w whereis which whoami
    """
)
ANY_OPTION = "*"
# Any other option before a verb may take that verb as its value.
SWITCHES = names("--no-pager --user --system --all --failed --full --quiet --no-legend --plain")

_ANYTHING = "[^-\0][^\0]*"
_DOCKER_ACTIONS = """
    ps, logs, run, exec, create, build, start, stop, restart, kill, rm, rmi, cp, pull, push, login,
    inspect, save, load, compose, swarm, plugin, secret, system prune, volume rm, volume prune,
    network rm, network prune, image prune, prune
"""
_KUBECTL_ACTIONS = """
    get, describe, logs, delete, apply, create, replace, patch, edit, set, scale, rollout, exec,
    run, debug, attach, cp, drain, cordon, uncordon, taint, label, annotate, port-forward, proxy,
    config
"""
# Subcommands that no known use below is another name for, unless `verify/synonyms` says so. In a
# claim about a program of this table, no other word tells its commands apart.
ACTIONS = {
    "git": """
        push, pull, fetch, clone, commit, add, rm, mv, reset, rebase, merge, revert, cherry-pick,
        clean, config, remote, tag, branch, stash, submodule, apply, am, gc, checkout, switch,
        restore, filter-branch
    """,
    "systemctl": """
        start, stop, restart, reload, enable, disable, mask, unmask, kill, edit, link, isolate,
        daemon-reload, reboot, poweroff, halt, status, show, cat
    """,
    **dict.fromkeys(("docker", "podman"), _DOCKER_ACTIONS),
    **dict.fromkeys(("kubectl", "oc"), _KUBECTL_ACTIONS),
    "helm": "install, upgrade, uninstall, rollback, repo, plugin, get",
    "gh": """
        api, auth, secret, workflow, pr merge, pr create, pr close, issue create, issue close,
        issue delete, repo delete, release create, release delete
    """,
    "aws": "s3 cp, s3 mv, s3 rm, s3 rb, s3 sync, ec2, iam, rds, ssm, secretsmanager",
    **dict.fromkeys(("apt", "brew"), "install, upgrade, remove, uninstall, purge"),
    **dict.fromkeys(("zfs", "zpool"), "create, destroy, rollback, set"),
    "tailscale": "up, down, logout, set, serve, funnel, ssh",
}
# Each row has all the names of one type of resource in Kubernetes.
RESOURCE_TYPES = (
    "pod pods po",
    "secret secrets",
    "service services svc",
    "configmap configmaps cm",
    "node nodes no",
    "namespace namespaces ns",
    "deployment deployments deploy",
    "statefulset statefulsets sts",
    "daemonset daemonsets ds",
    "replicaset replicasets rs",
    "job jobs",
    "cronjob cronjobs cj",
    "ingress ingresses ing",
    "serviceaccount serviceaccounts sa",
    "event events ev",
    "persistentvolume persistentvolumes pv",
    "persistentvolumeclaim persistentvolumeclaims pvc",
)

_RELATIVE = "[^-/~\0][^\0]*"
# No whole path and no `KEY=/path`, for a program that might open one.
_NAME = "[^-/~=\0](?:[^=\0]|=+[^=/~\0])*=*"
# No placeholder fits in these, as none has a limit on its length. To choose a revision or a remote
# is to choose the scripts and hooks that run.
_FIXED_NAME = "[A-Za-z][\\w.-]{0,39}"
_FIXED_REVISION = "[A-Za-z.][\\w./~^-]{0,39}"


@dataclass(frozen=True, slots=True)
class KnownUse:
    """Some programs, with the subcommands and options that they may be given.

    In `options`, `-abc` stands for those letters in any bundle, and `-e=` for that option alone.
    `verbs` are separated by commas; a word of one is a regex, and `*` is any operand. Before
    the verb may come lone options, `SWITCHES`, long options with `=`, and `lead` with a value.
    `operand` is a regex for each other argument. `starts` are the helpers that the use may run.
    A pager is none, as it needs a terminal, and no listed command has one.
    """

    names: str
    options: str = ""
    verbs: str = ""
    lead: str = ""
    operand: str = _ANYTHING
    starts: str = ""


_NUMBER = "-[0-9]+="
# Another signal may have the Gateway dump its memory, or open its debugger.
_SIGNAL = "-(?:s\0)?(?:(?:SIG)?(?:HUP|INT|TERM|KILL)|[0129]|15)="
# Other formats show the environment of a program that crashed.
_JOURNAL_FORMAT = "-(?:o\0?|-output[=\0])(?:short[a-z-]*|cat|with-unit)="
# With several heads, as `FETCH_HEAD` may have, a merge is a shell script with many helpers.
_ONE_HEAD = "[A-Za-z][A-Za-z0-9.-]{0,39}"
_VALUE = "(?:=|\0[^-\0])[^\0]*"
_SED_TEXT = "[^/[\\\\\n\0]*"
_GIT = "--no-pager -P="
_PUSH_OPTIONS = "-fu --set-upstream --tags --force --force-with-lease --delete"
_SHELL = "sh, dash, bash"
_GIT_TRANSPORT = f"""
    {_SHELL}, ssh, git-upload-pack, git-receive-pack, git-remote-http, git-remote-https,
    git gc, git submodule
"""
_GH_HELPERS = "git remote, git config, ssh, security"
_COMPRESSORS = "gzip, bzip2, xz, zstd, lzip, lzma, lzop, compress"
_DOCKER_CONTAINER = "ps logs stats port start stop restart kill rm pause unpause wait"
_KUBECTL_FORMAT = "(?:wide|json|yaml|name|(?:jsonpath|custom-columns)=[^\0]*)"  # others read a file
_KUBECTL_OPTIONS = "-Alnw --namespace --all-namespaces --context --selector --sort-by --show-labels"
# In a cluster, the other two hold the Gateway's token and its config.
_TYPES_WITHOUT_SECRETS = "|".join(
    row.replace(" ", "|") for row in RESOURCE_TYPES if not row.startswith(("secret", "configmap"))
)
_IP_OBJECT = "(?:a|addr|address|link|r|route|neigh)"
_GREP_OPTIONS = (
    "-ABCEFGHILPRabchilmnoqrsvwx --color --count --ignore-case --line-number --recursive "
    f"--fixed-strings --extended-regexp --max-count --invert-match --files-with-matches {_NUMBER}"
)


def _git(verbs: str, options: str = "", operand: str = _RELATIVE, starts: str = "") -> KnownUse:
    return KnownUse("git", f"{_GIT} {options}", verbs, "-C", operand, starts)


KNOWN_USES = (
    # Files. The table of file uses says which of these read or write their operands.
    KnownUse(
        "cat tac nl head tail cut paste fold fmt rev expand od cmp comm join "
        "column tee truncate mkdir rmdir unlink rm",
        ANY_OPTION,
    ),
    KnownUse("zcat", "-fq", starts="gzip"),
    KnownUse("bzcat xzcat", "-fq"),
    KnownUse("diff", ANY_OPTION, starts="pr"),
    KnownUse("base32 base64", "-dw --decode"),
    KnownUse("cp", "-Rfinpruv --force --recursive --no-clobber"),
    KnownUse("mv", "-finuv --force --no-clobber"),
    KnownUse("touch", "-acm"),
    KnownUse("chmod chown chgrp", "-Rv --recursive"),
    KnownUse("grep egrep fgrep", f"{_GREP_OPTIONS} --(?:include|exclude|exclude-dir){_VALUE}="),
    KnownUse("grep egrep fgrep", _GREP_OPTIONS, "(?:-[EFinrv]+\0)*-e"),
    KnownUse(
        "rg", f"-ABCFHSchilmnoqtvwx --glob{_VALUE}= --type --hidden --json --files --no-heading"
    ),
    KnownUse(
        "jq",
        "-c= -e= -r= -S= --raw-output --compact-output",
        r"(?:\.(?:[\w.]|\[[0-9]*\])*|length|keys)",
    ),
    KnownUse("sed gsed", "-E= -n=", f"[0-9]+(?:,[0-9$]+)?p, s/{_SED_TEXT}/{_SED_TEXT}/[gip]*"),
    KnownUse("awk gawk mawk", "", r"\{\s?print\s\$[0-9]+\s?\}", operand=_RELATIVE),
    KnownUse("sort", "-MVbdfghknrstu --reverse --unique --numeric-sort"),
    KnownUse("uniq", "-cdiu"),
    KnownUse("wc", "-Lclmw --lines --words --bytes"),
    KnownUse("du", "-Sabcdhkmsx --max-depth --apparent-size --summarize --human-readable"),
    KnownUse("file", "-Lbi --brief --mime-type"),
    KnownUse("tree", "-Ladfhps"),
    KnownUse("cksum md5sum sha1sum sha256sum sha512sum shasum b2sum"),
    KnownUse("gzip gunzip bzip2 bunzip2 xz unxz zstd", f"-cdklt {_NUMBER} --keep --stdout"),
    KnownUse(
        "tar gtar bsdtar",
        "-v",
        "-?[vz]*[ct][vz]*f",
        # BSD's takes `@FILE` for a list of any other files, and GNU's `NAME:FILE` for a host.
        operand="/[^\0]*|[^-@:\0][^:\0]*",
        starts=f"{_SHELL}, ssh, rsh, {_COMPRESSORS}",
    ),
    KnownUse("unzip", "", "-l"),
    KnownUse(
        "find gfind",
        "-name= -iname= -path= -type= -size= -mtime= -mmin= -newer= -user= -maxdepth= -mindepth= "
        "-empty= -print= -print0= -ls= -not= -o= -xdev= -delete= -[0-9]+[ckMG]?=",
    ),
    # The host.
    KnownUse(
        "date",
        "-IRu --utc -(?:d\0|-date[=\0])[^\0]*= --(?:iso-8601|rfc-3339)(?:=[a-z]+)?=",
        operand="\\+[^\0]*",  # any other sets the clock
    ),
    KnownUse("hostname", "-Idfis", operand=""),
    KnownUse("lsb_release", "-acdirs", starts="cat, cut, getopt, tr"),
    # Beside most other options, procps takes `-e` for the `e` that prints environments.
    KnownUse(
        "ps",
        "-AHafjluwx --no-headers --forest -f?[CUopu]\0[^-\0][^\0]*= -(?:-sort|-pid)[=\0][^\0]+=",
        operand="[0-9,]+|[afjluwx]+",
    ),
    KnownUse(
        "ps",
        "--no-headers --forest --sort=[^\0]+=",
        "-e[Ffl]?, -eo [\\w%,=]+, -e -o [\\w%,=]+",
        "",
        "",
    ),
    KnownUse("top", "-bcdnopu"),
    KnownUse("pgrep pkill", f"-acfilnoux {_SIGNAL}"),
    KnownUse("kill killall", _SIGNAL),
    KnownUse("lsof", "-Pinptu", operand="[^-+\0][^\0]*"),
    KnownUse("findmnt", "-DJlnot"),
    KnownUse("dmesg", "-HTklx --ctime --level"),
    KnownUse("who last", f"-abnx {_NUMBER}"),
    KnownUse("iostat mpstat", "-cdhkmtxz"),
    KnownUse("printenv", operand="HOME|PATH|USER|LOGNAME|SHELL|PWD|HOSTNAME|LANG|TZ|TERM|TMPDIR"),
    KnownUse("bash node python3 perl ruby java gcc make", "", "--version", operand=""),
    KnownUse("printf cal locale sensors lsusb lspci lsmod sync"),
    KnownUse("getent", verbs="a?hosts, passwd, group, services"),
    KnownUse("nvidia-smi", "-Lq --query-gpu --format"),
    KnownUse("smartctl", "-AHaix"),
    KnownUse("zpool zfs", "-Hopvx", "status, list, iostat"),
    KnownUse("sw_vers system_profiler vm_stat", "-productVersion= -buildVersion= -json="),
    KnownUse("pmset", "", "-g"),
    KnownUse("diskutil launchctl", "", "list"),
    KnownUse("reboot poweroff halt shutdown", "-Pchr"),
    KnownUse("hostnamectl timedatectl", "--no-pager", operand="status"),
    KnownUse(
        "service",
        verbs="[^-/\0][^/\0]* (?:start|stop|restart|reload|status)",
        operand="",
        starts="basename, env, sed, systemctl show",
    ),
    KnownUse(
        "systemctl",
        "-alqn --no-pager --user --system --all --failed --full --quiet --now --no-block --type "
        "--state --lines --no-legend --plain",
        "status, is-active, is-enabled, is-failed, is-system-running, list-units, list-timers, "
        "list-unit-files, list-sockets, list-dependencies, start, stop, restart, reload, "
        "try-restart, reload-or-restart, reset-failed, daemon-reload, reboot",
        operand="[^-/\0][^/\0]*",
    ),
    KnownUse(
        "systemctl",
        "-q --no-pager --user --system --quiet --now --no-block",
        "enable, disable",
        operand="[^-/\0][^/\0]*",
        starts=f"{_SHELL}, systemd-sysv-install, getopt, update-rc.d, perl, insserv, chkconfig, "
        "systemctl daemon-reload",
    ),
    KnownUse("systemctl", "--no-pager --user --failed --all", operand=""),
    KnownUse(
        "journalctl",
        "-SUbefgknpqrtux --no-pager --user --system --unit --user-unit --lines --since --until "
        "--priority --grep --boot --reverse --follow --utc --disk-usage --list-boots "
        f"{_NUMBER} {_JOURNAL_FORMAT}",
    ),
    KnownUse(
        "apt apt-cache", "--upgradable --installed", "list, show, policy, search", "", _NAME, "dpkg"
    ),
    KnownUse("dpkg", "-Lls", operand=_NAME, starts="dpkg-query"),
    KnownUse(
        "brew",
        "--versions",
        "list, outdated",
        operand=_FIXED_NAME,
        starts=f"{_SHELL}, git, curl, ruby, sudo, ls, find, rm, mkdir, uname, readlink",
    ),
    # The network.
    KnownUse("ss", "-46alnpstuwx"),
    KnownUse("netstat", "-ailnprstu"),
    KnownUse("ip", "-br= -4= -6= -c= -j= -s=", f"{_IP_OBJECT} show", operand=_NAME),
    KnownUse("ip", "-br= -4= -6= -c= -j= -s=", _IP_OBJECT, operand=""),
    KnownUse("ping ping6 traceroute tracepath", "-46Wcimnqw"),
    KnownUse("dig host nslookup whois", "-46tx"),
    KnownUse("nc ncat netcat", "-vw", "-v?zv?"),
    KnownUse(
        "curl",
        "-46GILSXfimqsv --silent --show-error --fail --head --include --location "
        "-o\0/dev/null= -w\0%\\{\\w+\\}= --max-time --connect-timeout --retry --compressed "
        "--request",
        operand="https?://[^\0]*|[0-9]+|[A-Z]+",
    ),
    KnownUse("tailscale", "--json", "status, ip, netcheck, ping", operand=_NAME),
    # Repositories. Git obeys the repository's config, which the table of runners knows.
    _git(
        "status, log, diff, show, blame, shortlog, describe, rev-parse, rev-list, ls-files, "
        "stash list, stash show, version",
        "-bnpsw -- --short --porcelain --branch --oneline --stat --shortstat --numstat --graph "
        "--all --decorate --cached --staged --name-only --name-status --show-toplevel --abbrev-ref "
        "--since --until --author --grep --format --pretty --max-count --no-color --count --tags "
        f"{_NUMBER}",
        starts="gpg, gpgsm, ssh-keygen",
    ),
    # A second operand would put a fixed revision's name on any other.
    _git(
        f"branch, branch {_RELATIVE}", "-Dadlrv --list --all --show-current --merged --delete", ""
    ),
    _git(f"tag, tag {_RELATIVE}", "-dl --list", ""),
    _git("remote", "-v", ""),
    _git("add, restore, reset --, checkout --", "-Au -- --all --staged"),
    _git("reset", "--soft --hard", _FIXED_REVISION),
    _git("checkout, switch", "", _FIXED_REVISION),
    _git(f"checkout -b {_RELATIVE}, switch -c {_RELATIVE}", "", _FIXED_REVISION),
    _git("stash, stash pop", operand="", starts="git reset, git apply, git checkout"),
    _git("commit (?:-a\0)?-a?m", "-am", _ANYTHING, "git gc"),  # with no message it starts an editor
    _git("fetch", "-pq --all --prune --tags", _FIXED_NAME, _GIT_TRANSPORT),
    _git(
        f"merge, merge {_ONE_HEAD}", "-q --ff-only", "", "git gc, git stash, git reset, git apply"
    ),
    _git(
        f"pull, pull {_FIXED_NAME}, pull {_FIXED_NAME} {_FIXED_NAME}",
        "-pq --all --prune --tags --ff-only --rebase",
        "",
        f"{_GIT_TRANSPORT}, git fetch, git merge, git rebase, git stash, git reset, git am, "
        "git apply, git checkout, git commit",
    ),
    _git("push", _PUSH_OPTIONS, "", _GIT_TRANSPORT),
    _git(f"push {_FIXED_NAME}", _PUSH_OPTIONS, starts=_GIT_TRANSPORT),
    KnownUse(
        "gh",
        "-LR --repo --limit --state --label --author --json --comments --log --log-failed",
        "pr list, pr view, pr diff, pr checks, pr status, issue list, issue view, issue status, "
        "run list, run view, release list, release view, repo view",
        operand=_NAME,
        starts=_GH_HELPERS,
    ),
    KnownUse(
        "gh",
        "-R --repo --body --title",
        "pr comment [0-9]+, issue comment [0-9]+",
        starts=_GH_HELPERS,
    ),
    # Containers and clusters.
    KnownUse(
        "docker podman",
        "-afnqt --all --quiet --tail --since --until --timestamps --follow --no-stream --no-trunc "
        "--filter --format --force",
        ", ".join(f"{verb}, container {verb}" for verb in _DOCKER_CONTAINER.split())
        + ", container ls, images, image ls, rmi, network ls, volume ls, version, info, system df",
        starts="conmon, crun, runc, docker-buildx, docker-compose",
    ),
    KnownUse("docker podman", "", "(?:container\0)?top [^-\0][^\0]*", operand=""),
    KnownUse(
        "docker podman",
        "--all --tail --since",
        "compose ps, compose logs",
        operand=_NAME,
        starts="docker-compose, podman-compose",
    ),
    KnownUse(
        "kubectl oc",
        "-Acfln --namespace --all-namespaces --context --container --selector --tail "
        "--since --previous --timestamps --sort-by --show-labels --follow",
        "logs",
        "-n --namespace --context",
        _NAME,
    ),
    KnownUse(
        "kubectl oc",
        f"{_KUBECTL_OPTIONS} --replicas -(?:o\0?|-output[=\0])(?:wide|name)=",
        "get *, describe *, top *, delete *, scale *, rollout status, rollout restart, "
        "rollout history, rollout undo, cordon, uncordon, version, config current-context",
        "-n --namespace --context",
        _NAME,
    ),
    KnownUse(
        "kubectl oc",
        f"{_KUBECTL_OPTIONS} -(?:o\0?|-output[=\0]){_KUBECTL_FORMAT}=",
        f"get\0(?:{_TYPES_WITHOUT_SECRETS})",
        "-n --namespace --context",
        _NAME,
    ),
    KnownUse("kubectl oc", "", "cluster-info", "--context", ""),  # its `dump` prints every log
    KnownUse("helm", "-An --namespace --all-namespaces", "list, status, history", "-n", _NAME),
    KnownUse(
        "aws",
        "--region --profile --recursive",
        "s3 ls, sts get-caller-identity",
        "",
        "s3://[^\0]*|\\w[\\w.:@%+=,-]*",
    ),
)
