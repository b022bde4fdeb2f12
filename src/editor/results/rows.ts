/** The rows of the Runs view, of which the selected one is the result on show. */
import * as vscode from 'vscode';
import { RUN } from '../../check/kind';
import { abbreviate } from '../../core/format';
import { printable } from '../../core/printable';
import type { Entry } from '../../results/history';
import type { EditorContext } from '../context';
import { inHistory } from '../read-only';
import { entryId, entryIdOf } from './entry-id';
import { entries } from './runs-view';

/** As short as it can be, since a row is as narrow as the side bar. */
function shortTime(time: Date): string {
  const now = new Date();
  return time.toLocaleString(vscode.env.language, {
    ...(time.getFullYear() !== now.getFullYear() && { year: 'numeric' }),
    ...(time.toDateString() !== now.toDateString() && { month: 'short', day: 'numeric' }),
    ...{ hour: 'numeric', minute: '2-digit', hourCycle: 'h23' },
  });
}

export class RunsRows {
  private listed: Entry[] = [];
  /** A part of each row's id. The editor has no way to select nothing, except to be given new rows. */
  private generation = 0;
  /** The tab that was active when the run came on show. The run is the later of the two. */
  private tabBeforeRun: vscode.Tab | undefined;

  constructor(
    private readonly context: EditorContext,
    private readonly view: vscode.TreeView<Entry>,
  ) {
    const select = (): void => this.select();
    context.own(
      view.onDidChangeVisibility(select),
      context.current.onDidChange((shown) => {
        this.tabBeforeRun = shown && vscode.window.tabGroups.activeTabGroup.activeTab;
        select();
      }),
      view.onDidChangeSelection(({ selection: [row] }) => {
        if (row && row.kind !== RUN) this.tabBeforeRun = undefined;
      }),
      context.results.rowsShownChanged.event(select),
      vscode.window.tabGroups.onDidChangeTabs(select),
      vscode.window.tabGroups.onDidChangeTabGroups(select),
    );
  }

  async read(): Promise<Entry[]> {
    this.listed = await entries(this.context);
    // Once the editor has the rows.
    setTimeout(() => this.select());
    return this.listed;
  }

  itemFor(entry: Entry): vscode.TreeItem {
    const { title, summary, models, details, icon } = entry;
    const time = new Date(entry.createdAt);
    const [first, ...others] = models;
    const model = first && abbreviate(first, 24) + (others.length > 0 ? ` +${others.length}` : '');
    const lines = [
      summary,
      ...details,
      models.join(', '),
      time.toLocaleString(vscode.env.language),
    ];
    return {
      id: `${entryId(entry)} ${this.generation}`,
      label: printable(title),
      description: printable([shortTime(time), model, summary].filter(Boolean).join(' · ')),
      tooltip: printable([title, ...lines].filter(Boolean).join('\n')),
      iconPath: new vscode.ThemeIcon(icon),
      command: { title: 'Show', command: 'foretrace.openRun', arguments: [entry] },
    };
  }

  private select(): void {
    // Selecting a row would open the view.
    if (!this.view.visible) return;
    const [wanted, [selected]] = [this.onShow(), this.view.selection];
    if (wanted === selected) return;
    // It fails if the row has been deleted meanwhile, and then the rows are read again.
    if (wanted) return void this.view.reveal(wanted).then(undefined, () => {});
    this.generation++;
    this.context.results.changed.fire();
  }

  /** The result in the active tab, else the run that has marks, else a result in another column. */
  private onShow(): Entry | undefined {
    const { activeTabGroup, all } = vscode.window.tabGroups;
    const { run } = this.context.current;
    if (activeTabGroup.activeTab !== this.tabBeforeRun) this.tabBeforeRun = undefined;
    return (
      (this.tabBeforeRun ? undefined : this.inFrontOf(activeTabGroup)) ??
      (run ? this.withId(entryIdOf(RUN, run)) : all.map((one) => this.inFrontOf(one)).find(Boolean))
    );
  }

  private inFrontOf({ activeTab }: vscode.TabGroup): Entry | undefined {
    const input = activeTab?.input;
    if (input instanceof vscode.TabInputCustom)
      return this.listed.find(({ file }) => String(inHistory(file)) === String(input.uri));
    return input instanceof vscode.TabInputTextDiff
      ? this.withId(this.context.results.rowsShown.get(String(input.modified)))
      : undefined;
  }

  private withId(id: string | undefined): Entry | undefined {
    return this.listed.find((entry) => entryId(entry) === id);
  }
}
