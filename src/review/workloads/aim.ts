/** The changed code that a workload must run, and the functions that lead to it. */
import { goesBy } from '../../core/scope';
import { codeOf, namesIn } from '../../core/words';
import type { FoundFunction, Syntax } from '../../languages/language';
import { partsOf, showsBehaviour } from '../changes/parts';
import { onBothSides, SIDES, type Both, type Input, type Side } from '../format';
import {
  changedFunctions,
  changedLines,
  holdsLine,
  placedFunctions,
  type Placed,
} from '../versions/changes';
import type { FilePair } from '../versions/types';

/** A function to be run. A getter and its setter are one. */
export interface Target {
  name: string;
  pair: FilePair;
  parts: Both<Placed[]>;
  /** Its changed lines. If neither version has any, then all of its lines. */
  lines: Both<Set<number>>;
  isChanged: boolean;
}

const MOST_STEPS = 4;

export const isIn = ({ parts }: Target, side: Side, line: number): boolean =>
  parts[side].some((part) => holdsLine(part, line));

function targetsIn(pair: FilePair, names: readonly string[], syntax: Syntax): Target[] {
  const all = onBothSides((side) => placedFunctions(pair.text[side], pair.file[side], syntax));
  const changed = changedLines(pair.text);
  return [...new Set(names)].map((name) => {
    const parts = onBothSides((side) => all[side].filter((one) => one.name === name));
    const whole = onBothSides((side) =>
      parts[side].flatMap(({ startLine, endLine }) =>
        Array.from({ length: endLine - startLine + 1 }, (_, at) => startLine + at),
      ),
    );
    const own = onBothSides((side) => whole[side].filter((line) => changed[side].has(line)));
    const isChanged = SIDES.some((side) => own[side].length > 0);
    const lines = onBothSides((side) => new Set((isChanged ? own : whole)[side]));
    return { name, pair, parts, lines, isChanged };
  });
}

export const changedTargets = (pairs: readonly FilePair[], syntax: Syntax): Target[] =>
  pairs.flatMap((pair) =>
    targetsIn(
      pair,
      changedFunctions(pair, syntax).map(({ name }) => name),
      syntax,
    ),
  );

/** The one that is `named`; else those that changed, in the reviewed file if it has any. */
export function targetsOf(pairs: readonly FilePair[], syntax: Syntax, named?: string): Target[] {
  const own = pairs[0]!;
  const functions = SIDES.flatMap((side) =>
    placedFunctions(own.text[side], own.file[side], syntax),
  );
  const among = (isWanted: (found: Placed) => boolean): Target[] =>
    targetsIn(
      own,
      functions.filter(isWanted).map(({ name }) => name),
      syntax,
    );
  const sources = [
    () => among(({ name }) => name === named),
    () => among(({ name }) => goesBy(name, named) || !!named?.startsWith(`${name}.`)),
    () => changedTargets([own], syntax),
    () => changedTargets(pairs.slice(1), syntax),
    // Only what stands outside functions changed, such as a constant.
    () => {
      const words = wordsChangedIn(own);
      const users = functionsIn(own, syntax).filter(({ uses }) => hasAny(uses, words));
      return among(({ name }) => users.some((one) => one.name === name));
    },
    () => among(() => true),
  ];
  return sources.reduce((found: Target[], source) => (found.length > 0 ? found : source()), []);
}

function wordsChangedIn({ text }: FilePair): string[] {
  const changed = changedLines(text);
  return SIDES.flatMap((side) =>
    text[side].split('\n').flatMap((line, at) => (changed[side].has(at + 1) ? namesIn(line) : [])),
  );
}

const hasAny = (set: ReadonlySet<string>, items: readonly string[]): boolean =>
  items.some((item) => set.has(item));

/** The word by which code calls it. A constructor goes by its class. */
export function calledAs(name: string): string {
  const [last, owner] = name.split('.').reverse();
  return (/^(constructor|__(init|new|post_init)__)$/.test(last!) && owner) || last!;
}

/** A function, with the names that it uses. */
export interface Caller {
  name: string;
  uses: Set<string>;
}

export const callersIn = (text: string, file: string, syntax: Syntax): Caller[] =>
  placedFunctions(text, file, syntax).map(({ name, from, to }) => ({
    name,
    uses: new Set(namesIn(codeOf(text.slice(from, to)))),
  }));

const functionsIn = ({ text, file }: FilePair, syntax: Syntax): Caller[] =>
  SIDES.flatMap((side) => callersIn(text[side], file[side], syntax));

/** The names and those of the functions that may lead to them, the nearest first. */
export function withCallers(
  names: readonly string[],
  mayCall: (words: string[]) => Caller[],
): string[] {
  const found = new Set(names);
  for (let [step, latest] = [0, names]; step < MOST_STEPS && latest.length > 0; step++) {
    const words = latest.map(calledAs);
    const callers = mayCall(words).filter(
      ({ name, uses }) => !found.has(name) && hasAny(uses, words),
    );
    latest = [...new Set(callers.map(({ name }) => name))];
    for (const name of latest) found.add(name);
  }
  return [...found];
}

/**
 * An input runs in the file's scope, and so can lean on an import or a private name that the new
 * version has dropped. It would fail there through no fault of the change.
 */
export function isFair({ text, file }: FilePair, syntax: Syntax): (input: Input) => boolean {
  const parts = onBothSides((side) => partsOf(text[side], file[side], syntax)?.parts ?? []);
  const kept = new Set(parts.new.map(({ name }) => name));
  const gone = parts.old.filter(
    ({ kind, isPrivate, name }) => (kind === 'import' || isPrivate) && !kept.has(name),
  );
  // A new version that does not parse has lost nothing in particular.
  if (gone.length === 0 || kept.size === 0) return () => true;
  return ({ setup, call }) => {
    const own = syntax.inputs.findStatements(setup).flatMap(({ names }) => names);
    const used = [setup, call].flatMap((code) => syntax.inputs.findNames(code));
    return !gone.some(({ name }) => used.includes(name) && !own.includes(name));
  };
}

/** The reviewed file's functions through which a target can be called in both versions. */
export interface Entries {
  /** The target itself if it is public, and then its callers. */
  public: FoundFunction[];
  /** What these take and give is free to change, so they are the last resort. */
  private: FoundFunction[];
}

export function entryFinder(own: FilePair, syntax: Syntax): (target: Target) => Entries {
  const found = onBothSides((side) => placedFunctions(own.text[side], own.file[side], syntax));
  const { parts = [] } = partsOf(own.text.old, own.file.old, syntax) ?? {};
  const hidden = new Set(
    parts.flatMap(({ kind, isPrivate, name }) => (kind === 'function' && isPrivate ? name : [])),
  );
  const callers = functionsIn(own, syntax).filter(({ name }) => showsBehaviour(name));
  return ({ name, pair }) => {
    const names = withCallers([name], () => callers).slice(pair === own ? 0 : 1);
    const shared = names.flatMap((each) => {
      const [old, next] = SIDES.map((side) => found[side].find((one) => one.name === each));
      // A public function that is gone, or takes other arguments, is a difference to be found.
      return old && (!hidden.has(each) || old.template === next?.template) ? old : [];
    });
    return {
      public: shared.filter((one) => !hidden.has(one.name)),
      private: shared.filter((one) => hidden.has(one.name)),
    };
  };
}
