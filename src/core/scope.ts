import type { Trace } from './actual';
import { CodeMap, TOP_LEVEL } from './code-map';
import { InputError } from './errors';
import type { OutlineFunction, Source } from './outline';
import type { Run } from './run';
import { isWholeScript, scriptLine } from './script';
import type { Scope } from './vocabulary';
import { placeOf, sourceOf, type Place } from './step';

export interface LineRange {
  from: number;
  to: number;
}

/** Stands for a function where a script's own statements need one. */
export const TOP_OWNER = { name: TOP_LEVEL, line: 1 };

/** The innermost function that holds the statement on a line. */
export function functionAt(
  source: Pick<Source, 'outline'>,
  line: number,
): OutlineFunction | undefined {
  const { statements, functions } = source.outline;
  const owner = statements.find((item) => item.line === line && item.owner !== null)?.owner;
  return owner == null ? undefined : functions[owner];
}

function named<Item extends { name: string }>(functions: readonly Item[], name: string): Item[] {
  const exact = functions.filter((item) => item.name === name);
  return exact.length > 0 ? exact : functions.filter((item) => item.name.endsWith(`.${name}`));
}

/** Whether `wanted` is this qualified name, or an ending of it. */
export const goesBy = (name: string, wanted: string | undefined): boolean =>
  wanted !== undefined && `.${name}`.endsWith(`.${wanted}`);

/** The functions with this qualified name, or else this ending of one. */
export const functionsNamed = (source: Source, name: string): OutlineFunction[] =>
  named(source.outline.functions, name);

/** The qualified name of the one function of `file` that a user's name for it can mean. */
export function wholeName(
  functions: readonly { name: string }[],
  name: string,
  file: string,
): string {
  const names = [...new Set(named(functions, name).map((item) => item.name))];
  if (names.length === 1) return names[0]!;
  throw names.length === 0
    ? new InputError('not-found', `${file} has no function called ${name}.`, 'Check the name.')
    : new InputError(
        'bad-option',
        `${name} could be ${names.join(' or ')}.`,
        'Give the whole name.',
      );
}

/** From a function's first statement to its end, so without the step that defines it. */
export function bodyOf(source: Source, outlined: OutlineFunction): LineRange {
  const index = source.outline.functions.indexOf(outlined);
  const first = source.outline.statements.find(({ owner }) => owner === index);
  return { from: first?.line ?? outlined.endLine + 1, to: outlined.endLine };
}

/** The target function's lines. Of several with one name (a getter and a setter), the one that ran. */
export function targetRange(
  source: Source,
  name: string | null,
  hits: Trace['hits'],
): LineRange | null {
  if (name === null) return null;
  const bodies = functionsNamed(source, name).map((item) => bodyOf(source, item));
  const ran = bodies.find(({ from, to }) => hits.some(({ place }) => place >= from && place <= to));
  return ran ?? bodies.at(-1) ?? null;
}

export function scopeFilter(scope: Scope, range: LineRange | null): (place: Place) => boolean {
  if (scope === 'project') return () => true;
  if (scope === 'file' || range === null) return (place) => sourceOf(place) === 0;
  return (place) => place >= range.from && place <= range.to;
}

/** The run's target function, in its outline. */
export function targetFunction({
  sources,
  target,
  actual,
}: Pick<Run, 'sources' | 'target' | 'actual'>): OutlineFunction | undefined {
  if (target.function === null) return undefined;
  const range = targetRange(sources[0]!, target.function, actual.trace?.hits ?? []);
  return functionsNamed(sources[0]!, target.function).find(({ endLine }) => endLine === range?.to);
}

/** The code that the question starts from: the target function, or a script's top level. */
export const startOf = (
  run: Pick<Run, 'sources' | 'target' | 'actual'>,
): OutlineFunction | undefined =>
  isWholeScript(run.target) ? new CodeMap(run.sources).topLevel() : targetFunction(run);

/** The lines of the target file that stand for the run as a whole. */
export function headerOf(
  run: Run,
): Pick<OutlineFunction, 'startLine' | 'line' | 'headerEnd'> | undefined {
  if (!isWholeScript(run.target)) return targetFunction(run);
  const line = scriptLine(run);
  return { startLine: line, line, headerEnd: line };
}

/** `parse` of `Parser.parse`. */
export const lastName = (name: string): string => name.split('.').at(-1)!;

/** What a call of `name` may enter: a function, or a class's constructor. */
export const calleeNames = (name: string): string[] => [
  name,
  `${name}.__init__`,
  `${name}.constructor`,
];

/** The functions that a call of `name` may enter, each with a place in its file. */
export const calleesOf = (
  sources: readonly Source[],
  name: string,
): { near: Place; item: OutlineFunction }[] =>
  sources.flatMap((source, index) =>
    calleeNames(name)
      .flatMap((each) => functionsNamed(source, each))
      .map((item) => ({ near: placeOf(index, item.line), item })),
  );
