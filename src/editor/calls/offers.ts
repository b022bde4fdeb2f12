import { existsSync } from 'node:fs';
import { fileHolding } from '../../core/cells';
import { messageOf } from '../../core/errors';
import { invocationIn, isSameInvocation, loadingText } from '../../core/invocation';
import { lastName } from '../../core/scope';
import { wordsOf } from '../../core/words';
import { realPath, relativeTo } from '../../host/files';
import type { ModelAsker } from '../../predict/asker';
import { suggestCalls } from '../../predict/suggest-calls';
import { aboutCall, aboutLarger } from '../../check/offers/found';
import { likelyTests } from '../../check/offers/tests';
import { savedCalls, savedCallsFile, setSaved, savedCallProblems } from '../../check/saved-calls';
import type { EditorContext } from '../context';
import { cellAt, codeCells, codeIn, contentOf, numberOf, pathOf, scopeOf } from '../notebook/cells';
import { rootFor, type CallSpec } from '../target';
import { confirmed } from '../ui';
import { Finding } from './finding';
import type { PickedFunction } from './function';
import { UsedCalls } from './used';

/** Each source of calls, with its heading. */
export const GROUPS = {
  suggested: 'Suggested by the model',
  earlier: 'Used before',
  saved: 'Saved',
  examples: 'From its documentation',
  found: 'Found for you',
  cells: 'Cells that call it',
  ownTest: 'This test',
  reaching: 'Tests that reach it',
  tests: 'Tests that may reach it',
  failed: 'Did not start',
};

export interface Offer {
  group: keyof typeof GROUPS;
  call: CallSpec;
  note?: string;
}

const MOST_CELLS = 5;

/** The calls on offer for one function, from every place that has some. */
export class Offers {
  readonly finding: Finding;
  readonly root: string;
  private readonly file: string;
  private readonly name: string;
  private readonly used: UsedCalls;
  private saved: CallSpec[] = [];
  private likelyTests: string[] = [];
  private suggested: Offer[] = [];
  /** What is wrong in the project's file of saved calls. */
  problems: string[] = [];

  constructor(
    context: EditorContext,
    private readonly target: PickedFunction,
  ) {
    const file = realPath(fileHolding(pathOf(target.document.uri)));
    this.root = rootFor(target.document.uri);
    this.file = relativeTo(this.root, file);
    this.name = target.function.name;
    this.used = new UsedCalls(context.extension.workspaceState, `calls:${file}:${this.name}`);
    this.finding = new Finding(context, target);
    this.readSaved();
  }

  all(): Offer[] {
    const { examples, test } = this.target.function;
    const offers: Offer[] = [
      ...this.suggested,
      ...this.used.earlier.map((call) => ({ group: 'earlier' as const, call })),
      ...this.saved.map((call) => ({ group: 'saved' as const, call })),
      ...examples.map((call) => ({ group: 'examples' as const, call })),
      ...this.cells(),
      ...this.found(),
      ...(test === null ? this.tests() : [{ group: 'ownTest' as const, call: { test } }]),
      ...this.used.failed.map((call) => ({ group: 'failed' as const, call })),
    ];
    return offers.filter(
      ({ call }, index) =>
        offers.findIndex((other) => isSameInvocation(call, other.call)) === index,
    );
  }

  async findProblems(): Promise<void> {
    if (this.problems.length > 0 || !existsSync(this.savedFile)) return;
    const { document, language } = this.target;
    const functions = (await language.syntax()).findFunctions(scopeOf(document), document.fileName);
    this.problems = savedCallProblems(
      this.root,
      this.file,
      functions.map(({ name }) => name),
    );
  }

  async findTests(signal: AbortSignal): Promise<void> {
    if (this.target.function.test !== null) return;
    const { document, language } = this.target;
    const where = { root: this.root, file: realPath(document.fileName), language };
    this.likelyTests = (await likelyTests(where, this.name, signal)).map(({ id }) => id);
  }

  async suggest(
    asker: ModelAsker,
    signal: AbortSignal,
    onProgress: (status: string) => void,
  ): Promise<void> {
    const { document, language } = this.target;
    const wanted = {
      source: codeIn(document),
      file: this.file,
      functionName: this.name,
      language: language.id,
    };
    const calls = await suggestCalls(asker, wanted, { signal, onProgress });
    this.suggested = calls.map(({ size, ...call }) => ({
      group: 'suggested',
      call,
      note: size,
    }));
  }

  get savedFile(): string {
    return savedCallsFile(this.root);
  }

  isSaved(call: CallSpec): boolean {
    return this.saved.some((other) => isSameInvocation(call, other));
  }

  toggleSaved(call: CallSpec): void {
    setSaved(
      this.root,
      { file: this.file, function: this.name || undefined, ...invocationIn(call) },
      !this.isSaved(call),
    );
    this.readSaved();
  }

  /** Remembers a call that is to run. False if the user declines how a saved one loads the project. */
  async take(call: CallSpec): Promise<boolean> {
    const loading = loadingText(call);
    const agreed = [...this.used.earlier, ...this.used.failed];
    const isNew = loading !== '' && !agreed.some((other) => loadingText(other) === loading);
    const question = 'This saved call changes how the project is loaded. Run it?';
    if (isNew && !(await confirmed(question, 'Run', loading))) return false;
    await this.used.add(call);
    return true;
  }

  private found(): Offer[] {
    const { small, large } = this.finding.known;
    const offer = (call: CallSpec, note: string): Offer => ({
      group: 'found',
      call: invocationIn(call),
      note,
    });
    // Importing such a script may well fail, so only a call that has been tried is worth a row.
    const isShown = small && (small.tried || this.target.script?.guarded !== false);
    return [
      ...(isShown ? [offer(small, aboutCall(small))] : []),
      ...(large ? [offer(large, `large: ${aboutLarger(large)}`)] : []),
    ];
  }

  /** In a notebook, from the function's own cell on. Only its first call there is measured. */
  private cells(): Offer[] {
    const own = cellAt(this.target.document.uri);
    const name = lastName(this.name.replace(/\.__init__$/, ''));
    return (own && name ? codeCells(own.notebook) : [])
      .map((cell, index) => ({ cell: index + 1, lines: contentOf(cell).text.split('\n') }))
      .slice(own ? numberOf(own) - 1 : 0)
      .flatMap(({ cell, lines }) => {
        const calls = (line: string): boolean =>
          /^(?!def |async def |class )\S/.test(line) && wordsOf(line).includes(`${name}(`);
        const note = lines.find(calls);
        return note ? { group: 'cells' as const, call: { script: true, cell }, note } : [];
      })
      .slice(0, MOST_CELLS);
  }

  /** One that has been run is listed only by its cases that reach the function. */
  private tests(): Offer[] {
    const { ran = [], reaching = [] } = this.finding.known.tests ?? {};
    const unknown = this.likelyTests.filter((test) => !ran.includes(test));
    return [
      ...reaching.map((test): Offer => ({ group: 'reaching', call: { test } })),
      ...unknown.map((test): Offer => ({ group: 'tests', call: { test } })),
    ];
  }

  private readSaved(): void {
    try {
      this.saved = savedCalls(this.root, this.file, this.name, 'It').map(invocationIn);
    } catch (error) {
      this.problems = [messageOf(error)];
    }
  }
}
