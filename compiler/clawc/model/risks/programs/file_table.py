"""Programs that read or write the files that their arguments name."""

from dataclasses import dataclass

from clawc.model.risks.programs.runner_kinds import (
    ARGUMENT,
    OPERAND,
    VALUE,
    either,
    option,
    other_than,
    short,
)

_START = "(?:^|\0)"
_ANY_ARGUMENT = f"{_START}(?:-[A-Za-z]+|--[a-z-]+=)?"
# The options in the known uses of `grep` and `rg` that take the next argument.
_VALUED = ["A", "B", "C", "m", "t", "rm", "-max-count", "-type"]
_LEADING_OPTION = f"-(?:{either(*_VALUED)})\0{ARGUMENT}|-" + other_than(["", *_VALUED], "\0") + "\0"
# The first operand is a pattern or a script, unless an option has given that.
AFTER_A_SCRIPT = either(
    f"^(?:{_LEADING_OPTION})*(?:\0|{OPERAND})(?:{ARGUMENT})*",
    f"{_START}(?:-e\0|-[ef][^\0]|--(?:regexp|expression|file)=){ARGUMENT}(?:{ARGUMENT})*",
    f"{_START}(?:-[A-Za-z]*f\0?|--file[=\0])",
)
_ALWAYS = "^(?:[^-]|-[^-]|--[^hv]|--v[^e]|--verb|--h[^e])[^]*\0$"  # but for --help and --version

_EXECUTABLE_MODE = "[0-7]*[1357][0-7]{0,2}|[^/\0]*[+=][rwst02468]*[xXugo1357][^/\0]*"
_CURL_WRITES = "output|output-dir|dump-header|cookie-jar|trace|trace-ascii|stderr|libcurl|etag-save"


@dataclass(frozen=True, slots=True)
class FileUse:
    """How a program takes a file as an argument.

    `before_path` matches the arguments up to a path. With `writes`, they make it write.
    With `anywhere` too, it takes paths from an archive or a file, and so may write any.
    With `walks`, it works on the folder where it starts if it is given no file.
    """

    names: str
    before_path: str = _ANY_ARGUMENT
    writes: str | None = None
    anywhere: str | None = None
    walks: str | None = None


# These create or delete a file, or change who may open it, with the arguments in `writes`.
ALTERING_USES = (
    FileUse("rm rmdir unlink mkdir touch chmod chown chgrp", writes=_ALWAYS),
    FileUse(
        "find gfind",
        f"^(?:-[HLP]\0|{OPERAND})*",
        option("-delete"),
        walks="^(?:-[HLP]\0)*(?:-[^HLP]|[(!])",
    ),
)

FILE_USES = (
    FileUse(
        "cp mv ln link install tee sponge rsync scp truncate shred patch split csplit "
        "zip gzip gunzip bzip2 bunzip2 xz unxz zstd ditto rclone busybox toybox",
        writes=_ALWAYS,
    ),
    # Git's own records hold the model's text, and with this bit one can become a hook.
    FileUse("chmod", AFTER_A_SCRIPT, f"^(?:-[^\0]*\0)*(?:{_EXECUTABLE_MODE})\0"),
    FileUse("unzip", writes="^(?:[^-]|-[^l]|-l[^\0])", anywhere=option("-[A-Za-z]*:[A-Za-z]*")),
    FileUse("7z", writes=_ALWAYS, anywhere=option("-spf2?")),
    FileUse(
        "cpio",
        writes=_ALWAYS,
        anywhere=f"^(?:(?:[^-\0]|-[^-\0]){ARGUMENT})*(?:-[a-su-zA-Z]*i[a-su-zA-Z]*|--extract)\0"
        f"(?:(?:[^-\0]|-[^-\0]|--[^n\0]){ARGUMENT})*$",  # unless --no-absolute-filenames
    ),
    FileUse("ffmpeg convert magick pandoc", writes=_ALWAYS),
    FileUse("openssl", f"{_START}-(?:in|out)\0", option("-out")),
    FileUse("gpg", writes=option("-o|--output")),
    FileUse("date", f"{_START}(?:-f\0?|--file[=\0])"),
    FileUse(
        "cat tac nl head tail cut paste fold fmt pr rev expand od hexdump hd strings base32 "
        "base64 basenc diff cmp comm join column look zcat bzcat xzcat bat batcat"
    ),
    FileUse("dd", f"{_START}[io]f=", option("of=[^\0]*")),
    FileUse(
        "docker podman kubectl",
        f"^(?:-{ARGUMENT}(?:{ARGUMENT})?|container\0|compose\0)*cp\0(?:{ARGUMENT})*",
        "^(?:container\0)?cp\0",
    ),
    FileUse("sort shuf iconv", writes=option(f"{short('o')}|--o[^\0]*")),
    FileUse("uniq xxd", writes=f"{_START}(?:-\0|[^-\0]{ARGUMENT})(?:-{ARGUMENT})*{OPERAND}"),
    FileUse(
        "tar gtar bsdtar",
        writes=either(
            "^-?[A-Za-z]*[xcru][A-Za-z]*\0", option("-[xcru][a-zA-Z]*|--(?:extr|get|cr)[a-z]*")
        ),
        anywhere=either("^[A-Za-z]*P", option("-[A-Za-z]*P[A-Za-z]*|--abs[a-z-]*")),
    ),
    FileUse("jq awk gawk mawk", AFTER_A_SCRIPT),
    FileUse("grep egrep fgrep zgrep", AFTER_A_SCRIPT, walks=option(f"{short('dRr')}|--[dr][^\0]*")),
    FileUse("rg ag ack", AFTER_A_SCRIPT, walks="^"),
    FileUse("sed gsed yq", AFTER_A_SCRIPT, option(f"{short('i')}|--in[^\0]*")),
    FileUse("find gfind", f"{_START}-(?:fprint[0f]?|fls)\0", option("-fprint[0f]?|-fls")),
    FileUse(
        "curl",
        f"{_START}(?:file://|(?:[^/\0]*=)?[@<]|-[A-Za-z]*[oTKDc]\0?"
        f"|--(?:{_CURL_WRITES}|upload-file|config|alt-svc|hsts)\0)",
        option(
            f"-[A-Za-z]*[oODc]|-[oDc][^\0]+|--(?:{_CURL_WRITES}|remote-name[a-z-]*)|-K|--config"
        ),
        anywhere=f"{_START}(?:-K|--config)\0[^/]",
    ),
    FileUse(
        "wget",
        f"{_START}(?:-[A-Za-z]*[OoaPi]\0?|--(?:[a-z]+-file|output-document|directory-prefix)[=\0])",
        _ALWAYS,
    ),
    FileUse(
        "git",
        either(f"{_START}(?:--output[=\0]|-C\0)", f"{_START}diff\0(?:{ARGUMENT})*"),
        either(option(f"--output(?:-directory)?{VALUE}"), "^(?:apply|am)\0"),
        anywhere=option("--unsafe-paths"),
        walks="^",
    ),
)
