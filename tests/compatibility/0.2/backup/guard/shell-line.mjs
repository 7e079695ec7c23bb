// Reads a command line. A plain line is literal words and quotes, joined by `&&`, `||`, `;` or `|`.
// Every POSIX shell runs such a line as exactly the argument lists that `plainCommands` returns.

const LONGEST_LINE = 100_000;

// Shells drop or reinterpret some control characters, and half a surrogate pair has no encoding.
const UNPRINTABLE = /(?![\t\n])[\p{Cc}\p{Cs}]/u;
const TOKEN = new RegExp(
  [
    /(?<blank>[ \t]+)/u,
    /(?<joiner>&&|\|\||[;|])/u,
    /'(?<single>[^']*)'/u,
    /"(?<double>(?:[^"\\$`]|\\[^\n])*)"/u,
    /\\(?<escaped>[ -~])/u,
    // `~` and `#` are literal only inside a word, as in `HEAD~1`.
    /(?<bare>(?:[\p{L}\p{M}\p{N}_@%+=:,./^-]|(?<=[A-Za-z0-9])[~#])+)/u,
  ]
    .map((part) => part.source)
    .join("|"),
  "uy",
);

// What sh, bash, ksh or zsh runs by itself, so that no rule for a program describes it. Even
// `printf -v` and `test -v` evaluate code. `echo`, `false`, `pwd` and `true` only act as programs do.
const SHELL_WORDS = new Set(
  `! . : [ [[ ]] { } - alias autoload bg bind bindkey break builtin bye caller case cd chdir command
  compgen complete compopt continue coproc declare dirs disable disown do done elif else emulate
  enable end esac eval exec exit export fc fg fi float for foreach function functions getln getopts
  hash help history if in integer jobs kill let limit local logout mapfile nocorrect noglob popd
  print printf private pushd pushln r read readarray readonly rehash repeat return sched select set
  setopt shift shopt source suspend test then time times trap type typeset ulimit umask unalias
  unfunction unhash unlimit unset unsetopt until vared wait whence while zcompile zformat zle
  zmodload zparseopts zregexparse zstyle`.split(/\s+/),
);

/**
 * Return the argument list of each command in a plain line, or undefined for any other line.
 * @param {string} line
 * @returns {string[][] | undefined}
 */
export function plainCommands(line) {
  if (line.length > LONGEST_LINE || UNPRINTABLE.test(line)) return undefined;
  /** @type {string[][]} */
  const commands = [];
  /** @type {string[]} */
  let words = [];
  let inWord = false;
  for (let at = 0; at < line.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at;
    const token = TOKEN.exec(line)?.groups;
    if (!token) {
      if (/^[ \t\n]*$/.test(line.slice(at))) break;
      return undefined;
    }
    const text =
      token.bare ?? token.single ?? token.escaped ?? token.double?.replace(/\\(["\\$`])/g, "$1");
    if (text !== undefined) {
      const before = inWord ? words.pop() : "";
      if (!before && /^=./.test(token.bare ?? "")) return undefined; // zsh expands `=name`.
      words.push(before + text);
    } else if (token.joiner) {
      commands.push(words);
      words = [];
    }
    inWord = text !== undefined;
  }
  commands.push(words);
  return commands.every(([program]) => namesProgram(program)) ? commands : undefined;
}

function namesProgram(word = "") {
  return word !== "" && !SHELL_WORDS.has(word) && !/=|^%/.test(word);
}

/**
 * Return a guess at the commands in any line. It catches an honest mistake, and proves nothing.
 * @param {string} line
 * @returns {string[][]}
 */
export function roughCommands(line) {
  return line
    .replace(/["'\\]/g, "")
    .replace(/(?:(?<!\S)\d|&)?[<>]+&?[ \t]*[^\s;&|()`]*/g, " ")
    .split(/[;&|()`{}\n]/)
    .map((part) => {
      const words = part.split(/\s+/).filter(Boolean);
      const start = words.findIndex((word) => !LEADS_A_COMMAND.test(word));
      return start < 0 ? [] : words.slice(start);
    })
    .filter((words) => words.length > 0);
}

const LEADS_A_COMMAND = /^(?:\w+=|(?:!|if|then|elif|else|while|until|do|time|exec|command)$)/;
