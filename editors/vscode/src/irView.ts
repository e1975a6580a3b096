import * as path from 'node:path';
import * as vscode from 'vscode';
import { irRequest, type IR, type IRFormat } from './protocol';
import { refresher } from './refresher';
import type { Server } from './server';

const scheme = 'sfnd-ir';

/** One IR document. A function's view shows the function that the cursor was last in. */
interface View {
  source: vscode.Uri;
  format: IRFormat;
  position?: vscode.Position;
  ir?: IR;
}

function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter(editor => editor.document.uri.toString() === uri.toString());
}

/** The lines that follow `first` with no gap. A loop's IR is scattered, and only this part is scrolled into view. */
function leadingRun(first: vscode.Range, lines: vscode.Range[]): vscode.Range {
  return lines.reduce((run, next) => (next.start.line === run.end.line + 1 ? run.union(next) : run), first);
}

/** Keeps IR documents current with their sources, and links the cursors of the two. */
export class IRViews implements vscode.TextDocumentContentProvider {
  private readonly views = new Map<string, View>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly linked = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('sfnd.linkedLine'),
    overviewRulerColor: new vscode.ThemeColor('sfnd.linkedLine'),
  });
  private readonly stale = vscode.window.createTextEditorDecorationType({ opacity: '0.55' });
  private readonly staleLabel = vscode.window.createTextEditorDecorationType({
    before: { contentText: 'stale: the source has errors', margin: '0 1em 0 0', color: new vscode.ThemeColor('editorWarning.foreground') },
  });
  private readonly refresh = refresher(() => this.fetchVisible());
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      this.changed, this.linked, this.stale, this.staleLabel,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      server.onDidCheck(this.refresh),
      vscode.window.onDidChangeVisibleTextEditors(this.refresh),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => { this.follow(textEditor); }),
      vscode.window.onDidChangeTextEditorVisibleRanges(() => { this.markStale(); }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => { if (document.uri.scheme === scheme) this.paint(); }),
      vscode.workspace.onDidCloseTextDocument(document => this.views.delete(document.uri.toString())),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Opens the IR of the function at `position`, or of the whole module, beside its source. */
  async show(source: vscode.Uri, format: IRFormat, position?: vscode.Position): Promise<void> {
    const name = `${path.posix.basename(source.path)} (${format.replace('llvm', 'LLVM')} IR)`;
    const uri = vscode.Uri.from({ scheme, path: `/${name}`, query: source.toString() });
    const view: View = { source, format, position };
    this.views.set(uri.toString(), view);
    await this.fetch(uri, view);
    const viewColumn = this.visibleViews()[0]?.editor.viewColumn ?? vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true });
    this.paint();
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.views.get(uri.toString())?.ir?.text ?? '; No IR yet. Open this view again from its source.\n';
  }

  private visibleViews(): { editor: vscode.TextEditor; view: View }[] {
    return vscode.window.visibleTextEditors.flatMap(editor => {
      const view = this.views.get(editor.document.uri.toString());
      return view ? [{ editor, view }] : [];
    });
  }

  private async fetch(uri: vscode.Uri, view: View): Promise<void> {
    const { source, format, position } = view;
    const ir = await this.server.request(irRequest, {
      textDocument: { uri: source.toString() },
      format,
      position: position && { line: position.line, character: position.character },
    });
    if (!ir) return;
    const differs = ir.text !== view.ir?.text;
    view.ir = ir;
    if (differs) this.changed.fire(uri);
  }

  private async fetchVisible(): Promise<void> {
    await Promise.all(this.visibleViews().map(({ editor, view }) => this.fetch(editor.document.uri, view)));
    this.paint();
  }

  private follow(editor: vscode.TextEditor): void {
    for (const { view } of this.visibleViews()) {
      if (!view.position || !editorsOf(view.source).includes(editor)) continue;
      const moved = view.position.line !== editor.selection.active.line;
      view.position = editor.selection.active;
      if (moved) this.refresh();
    }
    this.paint();
  }

  private paint(): void {
    this.markStale();
    this.link();
  }

  /** The label follows scrolling. It takes the second line in view, since the first may be cut off. */
  private markStale(): void {
    for (const { editor, view } of this.visibleViews()) {
      const top = editor.visibleRanges[0]?.start.line ?? 0;
      const line = top && top + 1;
      editor.setDecorations(this.stale, view.ir?.stale ? [new vscode.Range(0, 0, editor.document.lineCount, 0)] : []);
      editor.setDecorations(this.staleLabel, view.ir?.stale ? [new vscode.Range(line, 0, line, 0)] : []);
    }
  }

  /** Highlights one source line with all of its IR lines. */
  private link(): void {
    const active = vscode.window.activeTextEditor;
    const lines = new Map<vscode.TextEditor, number[]>();
    for (const { editor, view } of this.visibleViews()) {
      // Stale mappings point into text that has since changed.
      if (!active || !view.ir || view.ir.stale) continue;
      const { mappings } = view.ir;
      const sources = editorsOf(view.source);
      const cursor = active.selection.active.line;
      let sourceLine = sources.includes(active) ? cursor : undefined;
      if (active === editor) sourceLine = mappings.find(({ line }) => line === cursor)?.range.start.line;
      const irLines = mappings.filter(({ range }) => range.start.line === sourceLine).map(({ line }) => line);
      if (sourceLine === undefined || irLines.length === 0) continue;
      lines.set(editor, irLines);
      for (const source of sources) lines.set(source, [sourceLine]);
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = (lines.get(editor) ?? []).map(line => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(this.linked, ranges);
      if (editor !== active && ranges[0]) editor.revealRange(leadingRun(ranges[0], ranges), vscode.TextEditorRevealType.InCenterIfOutsideViewport);
    }
  }
}
