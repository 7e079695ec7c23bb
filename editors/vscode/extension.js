// Starts `clawc lsp` for .clawpolicy files.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;
let restarting = Promise.resolve();

async function start() {
  if (!vscode.workspace.isTrusted) return;
  const command = vscode.workspace.getConfiguration("clawc").get("path");
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "clawpolicy" }));
  client = new LanguageClient("clawc", "clawc", { command, args: ["lsp"] }, { documentSelector });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      "`clawc lsp` did not start. Install clawc with its `lsp` extra, or set `clawc.path`.",
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.dispose();
  client = undefined;
}

// One after another, so that two quick changes never leave two servers running.
function restart() {
  restarting = restarting.then(stop).then(start, start);
  return restarting;
}

exports.activate = (context) => {
  context.subscriptions.push(
    vscode.commands.registerCommand("clawc.restart", restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("clawc.path")) restart();
    }),
  );
  return restart();
};

exports.deactivate = stop;
