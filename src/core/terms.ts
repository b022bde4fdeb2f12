/** What a run's question asks. The prompt's words, the scorer and `baseline` all follow from it. */
import { DEFAULTS } from './limits';
import type { OutlineFunction } from './outline';
import type { Checkpoint, Run } from './run';
import { functionsNamed, scopeFilter, targetRange, type LineRange } from './scope';
import { isWholeScript } from './script';
import { placeOf, type Place } from './step';
import type { Scope } from './vocabulary';

/**
 * Where the question starts and ends, and so what its outcome is.
 *
 * - `call`: all of an expression, with its value awaited or drained. The outcome is that value.
 * - `test`: a test's body, with every call in it. The outcome is the test's status.
 * - `call-in-test`: the target function's first call in a test. The outcome is its value, with the
 *   test's status.
 * - `script`: a file as the main program, from its first statement. The outcome is how it ends, and
 *   what it prints is asked too.
 * - `call-in-script`: the target function's first call in a script. The outcome is its value.
 * - `paused`: a debugger's stops until the paused function returns. There is no outcome.
 */
export type Entry = 'call' | 'test' | 'call-in-test' | 'script' | 'call-in-script' | 'paused';

/** It holds no step, result or figure, so a model may know all of it. */
export interface Terms {
  entry: Entry;
  scope: Scope;
  /** The most steps to give, for each thread. */
  ask: number;
  /** With the scope `function`, the lines whose steps count. */
  lines: LineRange | null;
  /** Whether the statements of the test itself are among the steps. */
  testLines: boolean;
  /** Whether threads other than the caller's are followed. A debugger follows none. */
  threads: boolean;
  checkpoints: Checkpoint[];
}

export function termsOf(run: Run): Terms {
  const { target, sources, question } = run;
  const { trace } = run.actual;
  const scope = question?.scope ?? 'file';
  const lines =
    scope === 'function' ? targetRange(sources[0]!, target.function, trace?.hits ?? []) : null;
  const entry = entryOf(run);
  const test = entry === 'test' ? testFunctionOf(run) : undefined;
  return {
    entry,
    scope,
    ask: question?.ask ?? DEFAULTS.ask,
    lines,
    testLines: test ? isAsked({ scope, lines })(test.end) : entry === 'test' && scope === 'project',
    threads: (trace?.recorder ?? 'probe') === 'probe',
    checkpoints: question?.checkpoints ?? [],
  };
}

export function entryOf({ target, actual }: Run): Entry {
  if (actual.trace?.recorder === 'debugger') return 'paused';
  if (target.script) return isWholeScript(target) ? 'script' : 'call-in-script';
  if (target.test === null) return 'call';
  return target.wholeTest || target.function === null ? 'test' : 'call-in-test';
}

/** Whether a step at a place belongs in the answer. */
export const isAsked = ({
  scope,
  lines,
}: Pick<Terms, 'scope' | 'lines'>): ((place: Place) => boolean) => scopeFilter(scope, lines);

const squashed = (text: string): string => text.replace(/[\s;]+/g, '');

/** The test's own function, with the place of its last line, if its file is among the sources. */
export function testFunctionOf({
  target,
  sources,
}: Run): { item: OutlineFunction; end: Place } | undefined {
  const written = squashed(target.testSource ?? '');
  const name = target.test?.replace(/\[.*$/s, '').split('::').at(-1) ?? '';
  const found = sources.flatMap((source, index) => {
    const lines = source.text.split('\n');
    const named = functionsNamed(source, name);
    return source.outline.functions.flatMap((item) => {
      // Its last line may hold more than its own text.
      const own = lines.slice(item.line - 1, Math.max(item.line, item.endLine - 1));
      const text = squashed(own.join(''));
      const fit = named.includes(item) ? Number.MAX_SAFE_INTEGER : text.length;
      return written.includes(text) ? [{ item, end: placeOf(index, item.endLine), fit }] : [];
    });
  });
  return found.sort((a, b) => b.fit - a.fit)[0];
}
