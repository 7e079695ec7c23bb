// Prints [offset, text, scope] for each token of standard input, by VS Code's own TextMate engine.
const fs = require("node:fs");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

async function main(grammarFile) {
  await oniguruma.loadWASM(fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => JSON.parse(fs.readFileSync(grammarFile, "utf8")),
  });
  const grammar = await registry.loadGrammar("source.clawpolicy");
  const found = [];
  let [state, offset] = [textmate.INITIAL, 0];
  for (const line of fs.readFileSync(0, "utf8").split("\n")) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const { startIndex, endIndex, scopes } of tokens) {
      found.push([offset + startIndex, line.slice(startIndex, endIndex), scopes.at(-1)]);
    }
    [state, offset] = [ruleStack, offset + line.length + 1];
  }
  console.log(JSON.stringify(found));
}

main(process.argv[2]);
