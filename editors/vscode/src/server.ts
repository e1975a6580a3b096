import * as path from 'node:path';
import * as vscode from 'vscode';
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  State,
  type Middleware,
  type RequestType,
  type StaticFeature,
} from 'vscode-languageclient/node';
import which from 'which';
import { statusNotification } from './protocol';

const installCommand = 'go install ./cmd/sfnd';

const announceStatus: StaticFeature = {
  fillClientCapabilities: capabilities => (capabilities.experimental = { sfndStatus: true }),
  initialize: () => undefined,
  getState: () => ({ kind: 'static' }),
  clear: () => undefined,
};

/** The sfnd process, its log and its status item. */
export class Server {
  readonly log = vscode.window.createOutputChannel('Sailfin', { log: true });
  private readonly status = vscode.window.createStatusBarItem('sfnd.status', vscode.StatusBarAlignment.Left);
  private readonly checked = new vscode.EventEmitter<void>();
  /** Fires when the server has new results for some file. */
  readonly onDidCheck = this.checked.event;
  private client?: LanguageClient;
  private restarts = Promise.resolve();

  constructor(private readonly executeCommand: Middleware['executeCommand']) {
    this.status.name = 'Sailfin';
  }

  /** Restarts run one at a time, so that two never leave two servers. */
  restart(): Promise<void> {
    this.restarts = this.restarts
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: unknown) => {
        this.log.error(String(error));
        this.showStatus('error', 'sfnd: stopped', 'sfnd.showLog');
      });
    return this.restarts;
  }

  /** Resolves to null when the server is down or refuses; the log has the cause. */
  async request<P, R>(type: RequestType<P, R | null, void>, params: P): Promise<R | null> {
    if (!this.client?.isRunning()) return null;
    try {
      return await this.client.sendRequest<R | null>(type.method, params);
    } catch (error) {
      this.log.warn(`${type.method}: ${String(error)}`);
      return null;
    }
  }

  async sendSettings(): Promise<void> {
    if (!this.client?.isRunning()) return;
    const settings = { sfnd: vscode.workspace.getConfiguration('sfnd') };
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  dispose(): void {
    vscode.Disposable.from(this.status, this.checked, this.log).dispose();
  }

  private async start(): Promise<void> {
    const settings = vscode.workspace.getConfiguration('sfnd');
    const name = settings.get('serverPath', 'sfnd');
    const found = await which(name, { nothrow: true });
    if (found === null) {
      void this.reportMissing(name);
      return;
    }
    // The server starts in the workspace, where a relative path would name the workspace's own program.
    const command = path.resolve(found);
    const client = new LanguageClient('sfnd', 'Sailfin', { command, args: ['lsp'] }, {
      documentSelector: ['file', 'untitled'].map(scheme => ({ scheme, language: 'sailfin' })),
      initializationOptions: settings,
      outputChannel: this.log,
      middleware: {
        executeCommand: this.executeCommand,
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.checked.fire();
        },
      },
    });
    client.registerFeature(announceStatus);
    client.onNotification(statusNotification, ({ state, done, total }) => {
      if (state === 'loading') this.showStatus('sync~spin', `sfnd: ${done}/${total}`, 'sfnd.showLog');
      else this.showStatus('check', 'sfnd', 'sfnd.showLog');
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) this.showStatus('error', 'sfnd: stopped', 'sfnd.restart');
    });
    this.client = client;
    this.showStatus('sync~spin', 'sfnd', 'sfnd.showLog');
    await client.start();
  }

  private async reportMissing(name: string): Promise<void> {
    this.showStatus('error', 'sfnd: not found', 'sfnd.restart');
    const choice = await vscode.window.showErrorMessage(
      `The Sailfin language server was not found as "${name}". Run "${installCommand}" in sfnd's repository ` +
        'and put Go\'s bin folder on PATH, or set "sfnd.serverPath".',
      'Open Settings',
    );
    if (choice) await vscode.commands.executeCommand('workbench.action.openSettings', 'sfnd.serverPath');
  }

  private showStatus(icon: string, text: string, command: 'sfnd.showLog' | 'sfnd.restart'): void {
    this.status.text = `$(${icon}) ${text}`;
    this.status.command = command;
    this.status.tooltip = command === 'sfnd.restart' ? 'Restart the Sailfin server' : 'Show the Sailfin server log';
    this.status.backgroundColor = icon === 'error' ? new vscode.ThemeColor('statusBarItem.errorBackground') : undefined;
    this.status.show();
  }
}
