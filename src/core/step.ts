/** A step as users and models write it: a line of the target file, or `path:line` in another. */
export type Step = number | string;

/**
 * A line of one of a run's sources, as one number, so that a million of them stay cheap.
 * The target file is source 0, so its places are its line numbers.
 */
export type Place = number;

const LINES_PER_SOURCE = 10_000_000;

export const placeOf = (source: number, line: number): Place => source * LINES_PER_SOURCE + line;
export const sourceOf = (place: Place): number => Math.floor(place / LINES_PER_SOURCE);
export const lineOf = (place: Place): number => place % LINES_PER_SOURCE;

/** The file that these steps are all in, unless it is the target file. */
export function sharedFile(steps: readonly Step[]): string | undefined {
  const files = new Set(steps.map((step) => /^(.+):\d+$/s.exec(String(step))?.[1]));
  return files.size === 1 ? [...files][0] : undefined;
}

type Named = readonly { file: string }[];

export function stepAt(place: Place, sources: Named): Step {
  const source = sourceOf(place);
  return source === 0 ? place : `${sources[source]?.file}:${lineOf(place)}`;
}

/** Where a step points, or null for no known file. Any unique ending of a path names its file. */
export function placeOfStep(step: Step, sources: Named): Place | null {
  const [, file = '', digits] = /^(?:(.*):)?\s*(\d+)$/s.exec(String(step).trim()) ?? [];
  const line = Number(digits);
  if (!(line >= 1 && line < LINES_PER_SOURCE)) return null;
  const source = file === '' ? 0 : sourceNamed(file, sources);
  return source === null ? null : placeOf(source, line);
}

function sourceNamed(written: string, sources: Named): number | null {
  const name = written.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  const exact = sources.findIndex(({ file }) => file === name);
  if (exact >= 0) return exact;
  const near = sources.flatMap(({ file }, index) =>
    file.endsWith(`/${name}`) || file.endsWith(`#${name}`) || name.endsWith(`/${file}`)
      ? [index]
      : [],
  );
  return near.length === 1 ? near[0]! : null;
}
