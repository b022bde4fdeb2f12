/** The calls that Foretrace finds for a function, and what it learns of its tests. */
import * as vscode from 'vscode';
import * as z from 'zod';
import { enlarge, findCalls, type FoundCall, type FunctionSpec, type LargerCall } from '../../api';
import type { TestsRun } from '../../check/offers/found';
import { isAboutTheCall } from '../../core/errors';
import { invocationIn } from '../../core/invocation';
import type { EditorContext } from '../context';
import { pathOf } from '../notebook/cells';
import { textOf } from '../run-documents';
import { passLimits, setting } from '../settings';
import { specFor } from '../target';
import { CELL_SCHEME } from '../ui';
import type { PickedFunction } from './function';

interface Known {
  /** The file's text, for which all this holds. */
  text: string;
  small?: FoundCall | null;
  /** Null if none was found. */
  large?: LargerCall | null;
  problem?: string | null;
  tests?: TestsRun | null;
}

/** By file and function, until any file is edited. */
const remembered = new Map<string, Known>();
let watching = false;

export class Finding {
  readonly known: Known;
  private trying: AbortController | undefined;

  constructor(
    context: EditorContext,
    private readonly target: PickedFunction,
  ) {
    if (!watching) {
      const forget = ({ document }: vscode.TextDocumentChangeEvent): unknown =>
        ['file', CELL_SCHEME].includes(document.uri.scheme) && remembered.clear();
      context.own(vscode.workspace.onDidChangeTextDocument(forget));
      watching = true;
    }
    const [key, text] = [
      `${pathOf(target.document.uri)}:${target.function.name}`,
      textOf(target.document),
    ];
    const earlier = remembered.get(key);
    // What went wrong may have been mended outside the editor, as by installing a package.
    this.known = earlier?.text === text && !earlier.problem ? earlier : { text };
    remembered.set(key, this.known);
  }

  /** Nobody has written a call for it. */
  get isWanted(): boolean {
    const { examples, test, template } = this.target.function;
    // A made-up call that is picked must not reach real data.
    const isSafe = !setting('django.realDatabase', z.boolean(), this.target.document.uri);
    return examples.length === 0 && test === null && template !== null && isSafe;
  }

  /** There is a guess that has not been tried, and is not being tried. */
  get awaitsTrying(): boolean {
    return this.known.small?.tried === false && !this.trying;
  }

  /** Runs no code. */
  async guess(): Promise<void> {
    if (!this.isWanted || this.known.small) return;
    const found = await findCalls(await this.spec(), { run: false }).catch(asNothing);
    this.known.small = found?.small;
  }

  /** Tries calls under the guard: a small one, and then a large one. It ends any trying before it. */
  async try(withTests: boolean, closed: AbortSignal, onChange: () => void): Promise<void> {
    this.trying?.abort();
    const own = (this.trying = new AbortController());
    const signal = AbortSignal.any([closed, own.signal]);
    const { known } = this;
    try {
      const [spec, options] = [
        await this.spec(),
        { ...passLimits(this.target.document.uri), signal },
      ];
      if (withTests || !known.small?.tried) {
        const found = await findCalls(spec, { ...options, tests: withTests ? 'always' : 'never' });
        known.tests = found.tests ?? known.tests;
        if (this.isWanted) Object.assign(known, { small: found.small, problem: found.problem });
        onChange();
      }
      if (known.small?.call && known.large === undefined)
        known.large = await enlarge({ ...spec, ...invocationIn(known.small) }, options).catch(
          asNothing,
        );
    } catch (error) {
      if (signal.aborted) return;
      if (!isAboutTheCall(error)) throw error;
      known.problem = error.message;
    } finally {
      if (this.trying === own) this.trying = undefined;
    }
  }

  private async spec(): Promise<FunctionSpec> {
    const { document, function: found } = this.target;
    return { ...(await specFor(document.uri, {})), function: found.name };
  }
}

function asNothing(error: unknown): null {
  if (isAboutTheCall(error)) return null;
  throw error;
}
