import * as vscode from 'vscode';
import { IRViews } from './irView';
import { ownershipLens } from './ownershipLens';
import type { IRFormat, IRParams } from './protocol';
import { Server } from './server';

let running: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const server = new Server(async (command, args, next): Promise<unknown> => {
    if (command === 'sfnd.showIR') {
      const { textDocument, format, position } = args[0] as IRParams;
      const at = position && new vscode.Position(position.line, position.character);
      return views.show(vscode.Uri.parse(textDocument.uri), format, at);
    }
    if (command === 'sfnd.runTest' && !(await mayRunTests())) return;
    return next(command, args);
  });
  const views: IRViews = new IRViews(server);
  running = server;

  const showIR = (format: IRFormat, scope: 'function' | 'module') => async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== 'sailfin') return;
    await views.show(editor.document.uri, format, scope === 'function' ? editor.selection.active : undefined);
  };
  const commands = {
    'sfnd.view.llvmFunction': showIR('llvm', 'function'),
    'sfnd.view.llvmModule': showIR('llvm', 'module'),
    'sfnd.view.nativeFunction': showIR('native', 'function'),
    'sfnd.view.nativeModule': showIR('native', 'module'),
    'sfnd.toggleOwnershipLens': toggleOwnershipLens,
    'sfnd.restart': () => server.restart(),
    'sfnd.showLog': () => { server.log.show(); },
  };
  context.subscriptions.push(
    server,
    views,
    ownershipLens(server),
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(name, run)),
    vscode.workspace.onDidChangeConfiguration(async change => {
      if (change.affectsConfiguration('sfnd.serverPath')) await server.restart();
      else if (change.affectsConfiguration('sfnd')) await server.sendSettings();
    }),
  );
  await server.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** Tests run the workspace's code, from disk. */
async function mayRunTests(): Promise<boolean> {
  if (vscode.workspace.isTrusted) return vscode.workspace.saveAll();
  void vscode.window.showWarningMessage('Sailfin tests run only in a trusted workspace.');
  return false;
}

async function toggleOwnershipLens(): Promise<void> {
  const settings = vscode.workspace.getConfiguration('sfnd');
  await settings.update('ownershipLens', !settings.get('ownershipLens'), vscode.ConfigurationTarget.Global);
}
