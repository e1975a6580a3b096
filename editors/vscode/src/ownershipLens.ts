import * as vscode from 'vscode';
import { lifetimeRequest, type EventKind, type Lifetime } from './protocol';
import { refresher } from './refresher';
import type { Server } from './server';

const kinds: EventKind[] = ['live', 'borrowed', 'moved', 'dropped'];

/** A live stretch is a bar beside its lines; other events are underlined. */
function decorationType(kind: EventKind): vscode.TextEditorDecorationType {
  const color = new vscode.ThemeColor(`sfnd.${kind}`);
  const live = kind === 'live';
  return vscode.window.createTextEditorDecorationType({
    isWholeLine: live,
    borderColor: color,
    borderStyle: 'solid',
    borderWidth: live ? '0 0 0 2px' : '0 0 2px 0',
    overviewRulerColor: live ? undefined : color,
  });
}

/** Shows where the binding under the cursor is live, borrowed, moved and dropped. */
export function ownershipLens(server: Server): vscode.Disposable {
  const types = new Map(kinds.map(kind => [kind, decorationType(kind)]));
  const labelType = vscode.window.createTextEditorDecorationType({ after: { margin: '0 0 0 2em', fontStyle: 'italic' } });

  function paint(editor: vscode.TextEditor, lifetime: Lifetime | null): void {
    const events = (lifetime?.events ?? []).map(({ kind, range: { start, end } }) => ({
      kind,
      range: new vscode.Range(start.line, start.character, end.line, end.character),
    }));
    for (const [kind, type] of types) editor.setDecorations(type, events.filter(event => event.kind === kind));
    const labels = new Map<string, vscode.DecorationOptions>();
    for (const { kind, range } of events.filter(event => event.kind !== 'live')) {
      const end = editor.document.validatePosition(range.end.with({ character: Number.MAX_SAFE_INTEGER }));
      labels.set(`${end.line} ${kind}`, {
        range: new vscode.Range(end, end),
        renderOptions: { after: { contentText: kind, color: new vscode.ThemeColor(`sfnd.${kind}`) } },
      });
    }
    editor.setDecorations(labelType, [...labels.values()]);
  }

  const refresh = refresher(async () => {
    const editor = vscode.window.activeTextEditor;
    if (editor?.document.languageId !== 'sailfin') return;
    const { document, selection: { active: { line, character } } } = editor;
    const version = document.version;
    const lifetime = vscode.workspace.getConfiguration('sfnd').get('ownershipLens')
      ? await server.request(lifetimeRequest, { textDocument: { uri: document.uri.toString() }, position: { line, character } })
      : null;
    if (document.version !== version) return;
    for (const visible of vscode.window.visibleTextEditors) paint(visible, visible === editor ? lifetime : null);
  });

  return vscode.Disposable.from(
    ...types.values(),
    labelType,
    server.onDidCheck(refresh),
    vscode.window.onDidChangeTextEditorSelection(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.workspace.onDidChangeConfiguration(refresh),
  );
}
