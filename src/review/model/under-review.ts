/** Which code a claim is about. A file does not go to a model for having changed or loaded. */
import { InputError } from '../../core/errors';
import { lineOf, sourceOf } from '../../core/step';
import type { Syntax } from '../../languages/language';
import { scriptEntry, testEntry } from '../../languages/project';
import { Observation } from '../../observe/observation';
import type { PassRunner } from '../../observe/pass-runner';
import { traceWithProbe } from '../../observe/tracer';
import type { Examined } from '../behaviour/examiner';
import type { Seeds } from '../behaviour/seeds';
import { projectsForTests } from '../versions/in-place';
import { onBothSides, SIDES, type Both } from '../format';
import { changedFunctions, holdsLine } from '../versions/changes';
import type { FilePair, Versions } from '../versions/types';
import { excerptOf, wordsIn } from './excerpt';

const ONLY_A_NUMBER = /^[\w$ :]+= *([-+*/<(). \d_e]+|true|false);?$/i;

/** By file, the lines that ran once it had loaded. */
export type Reached = Both<Map<string, Set<number>>>;

/** The calls have run already. A test or a script is traced for this, if it may be repeated. */
export async function reachedBy(
  cases: Seeds['cases'],
  given: readonly Examined[],
  { projects, pairs }: Versions,
  passes: PassRunner,
): Promise<Reached> {
  const reached: Reached = onBothSides(() => new Map<string, Set<number>>());
  for (const side of SIDES) {
    const add = (file: string, line: number): unknown =>
      reached[side].set(file, (reached[side].get(file) ?? new Set<number>()).add(line));
    for (const [file, lines] of given.flatMap(({ trials }) => Object.entries(trials[side].lines)))
      for (const line of lines) add(file, line);
    for (const { test, script } of cases) {
      const entry = script ? scriptEntry(script) : test && testEntry(test);
      // A script is shown whole, so only the other files need this.
      if (!entry || (script && pairs.length === 1) || !(await passes.mayRepeat())) continue;
      try {
        const project = (script ? projects : projectsForTests(projects))[side];
        const observation = new Observation(project, entry, passes);
        await traceWithProbe(observation, { maxSteps: 1, ask: 1, scope: 'project' });
        const { actual, sources } = observation.run;
        for (const { place } of actual.trace?.hits ?? [])
          add(
            sourceOf(place) === 0 ? pairs[0]!.file[side] : sources[sourceOf(place)]!.file,
            lineOf(place),
          );
      } catch (error) {
        // Comparing the test says what is wrong with it.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }
  return reached;
}

export interface UnderReview {
  /** Excerpts, in place of the whole texts. */
  pairs: FilePair[];
  /** Variables that this code uses, and whose new values are not shown. */
  withheld: string[];
}

/**
 * The functions that the cases reach, in the reviewed file and in each other where one of them
 * changed. Any other file that loaded gives only the changed numbers that those functions use.
 */
export function codeUnderReview(
  { pairs, projects }: Versions,
  {
    reached,
    names,
    isScript,
    isLoaded,
  }: {
    reached: Reached;
    names: string[];
    isScript?: boolean;
    isLoaded: (pair: FilePair) => boolean;
  },
  syntax: Syntax,
): UnderReview {
  const excerpts = new Map<FilePair, FilePair>();
  if (isScript) excerpts.set(pairs[0]!, pairs[0]!);
  for (const pair of pairs.slice(excerpts.size)) {
    const lines = onBothSides((side) => reached[side].get(pair.file[side]) ?? new Set<number>());
    const changed = changedFunctions(pair, syntax).filter((one) =>
      SIDES.some((side) => [...lines[side]].some((line) => holdsLine(one[side], line))),
    );
    if (pair !== pairs[0] && changed.length === 0) continue;
    const wanted = [
      ...(pair === pairs[0] ? names : []),
      ...changed.flatMap(({ name }) => wordsIn(name)),
    ];
    const text = onBothSides((side) =>
      excerptOf(
        { file: pair.file[side], text: pair.text[side] },
        { lines: lines[side], names: wanted },
        projects.old.language,
        syntax,
      ),
    );
    if (text.old || text.new) excerpts.set(pair, { ...pair, text });
  }

  const used = new Set([...excerpts.values()].flatMap(({ text }) => wordsIn(text.old + text.new)));
  const withheld = new Set<string>();
  for (const pair of pairs.filter((one) => !excerpts.has(one) && isLoaded(one))) {
    const statements = onBothSides((side) =>
      syntax.inputs.findStatements(pair.text[side]).map(({ from, to, names: own }) => ({
        own: own.filter((name) => used.has(name)),
        source: pair.text[side].slice(from, to),
      })),
    );
    const text = onBothSides((side) =>
      statements[side]
        .filter(({ source }) =>
          SIDES.some((other) => statements[other].every((one) => one.source !== source)),
        )
        .flatMap(({ own, source }) => {
          if (own.length > 0 && ONLY_A_NUMBER.test(source)) return `${source}\n`;
          for (const name of own) withheld.add(name);
          return [];
        })
        .join(''),
    );
    if (text.old || text.new) excerpts.set(pair, { ...pair, text });
  }
  return { pairs: [...excerpts.values()], withheld: [...withheld] };
}
