// Activates a packaged extension with its real language client, and prints what happened.
// VS Code itself is a stand-in, which answers all that is not listed here with more of itself.
const Module = require("node:module");

const [folder, program, trust] = process.argv.slice(2);
const outcome = { server: null, errors: [] };

function anything(known = {}) {
  return new Proxy(function () {}, {
    get(target, key) {
      if (key in known) return known[key];
      if (key === "prototype") return target.prototype;
      if (key === Symbol.toPrimitive) return () => "";
      if (key === Symbol.iterator) return [][Symbol.iterator].bind([]);
      return key === "then" ? undefined : anything();
    },
    apply: () => anything(),
    construct: () => anything(),
  });
}

const vscode = anything({
  version: "1.82.0",
  env: { appName: "tests", language: "en" },
  window: anything({ showErrorMessage: async (text) => void outcome.errors.push(text) }),
  workspace: anything({
    isTrusted: trust === "trusted",
    rootPath: undefined,
    workspaceFolders: undefined,
    getConfiguration: () => ({ get: (key, fallback) => (key === "path" ? program : fallback) }),
  }),
});
const load = Module._load;
Module._load = (name, ...rest) => (name === "vscode" ? vscode : load(name, ...rest));

const { LanguageClient } = require(`${folder}/node_modules/vscode-languageclient/node`);
const start = LanguageClient.prototype.start;
LanguageClient.prototype.start = async function () {
  await start.call(this);
  outcome.server = this.initializeResult?.serverInfo.name ?? null;
};

// VS Code's extension host only logs these, and the client leaves one when a start fails.
process.on("unhandledRejection", () => {});

async function main() {
  const extension = require(folder);
  await extension.activate({ subscriptions: [] });
  await extension.deactivate();
  console.log(JSON.stringify(outcome));
}

main();
