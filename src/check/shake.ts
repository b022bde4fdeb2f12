import path from 'node:path';
import { isAboutTheCall } from '../core/errors';
import { chanceDecides } from '../core/gate/chance';
import { seededRandom } from '../core/random';
import type { Run } from '../core/run';
import { whyUnreached } from '../core/unreached';
import { sourceOf } from '../core/step';
import {
  newNames,
  reformatted,
  renamed,
  unmoved,
  withMisleadingComments,
  type Relined,
  type Shake,
} from '../core/variant';
import { languageOf } from '../languages/registry';
import { realSource, type TargetSpec } from '../languages/target';
import type { RunOptions } from '../observe/pass-runner';
import { check } from './check';
import { mayRepeat } from '../observe/repeats';
import { specOf } from './spec';

export type Shaken =
  /** `run` is the variant, traced and ready to be predicted. `lines[n]` is where line n now is. */
  { kind: Shake; run: Run; lines: number[] } | { kind: Shake; skipped: string };

interface Variant {
  spec: TargetSpec;
  lines: number[];
}

interface ShakeOptions extends RunOptions {
  /** How `run` was made, if that is at hand. */
  spec?: TargetSpec;
}

/**
 * Rewrites a traced run's target file in memory, and runs the rewrite. It counts only if it takes
 * the same steps, ends the same way and prints the same.
 */
export async function shake(
  run: Run,
  kind: Shake,
  seed: number | string,
  options: ShakeOptions = {},
): Promise<Shaken> {
  const { question, actual } = run;
  if (question === null || actual.outcome?.kind === 'timeout')
    return { kind, skipped: 'the call was not traced to its end' };
  const unreached = whyUnreached(run);
  if (unreached !== undefined) return { kind, skipped: unreached };
  const { chance } = actual;
  if (chance?.seen && (chance.step !== null || chance.outcome || chance.printed))
    return { kind, skipped: `${chanceDecides(chance)} what the call does` };
  const { spec = specOf(run), ...limits } = options;
  let skipped = 'there is nothing of this kind to change';
  for (const variant of await variantsOf(run, spec, kind, `${seed}:${kind}`)) {
    if (!(await mayRepeat(run, 1, limits.confirmRepeat)))
      return { kind, skipped: 'the call has side effects, and repeating it was declined' };
    try {
      const same = { only: ['trace'] as const, scope: question.scope, ask: question.ask };
      const shaken = await check(variant.spec, [], { ...limits, ...same });
      if (behavesAlike(run, shaken, variant.lines))
        return {
          kind,
          run: { ...shaken, actual: { ...shaken.actual, chance } },
          lines: variant.lines,
        };
      skipped = 'the change altered what the call does';
    } catch (error) {
      if (!isAboutTheCall(error)) throw error;
      skipped = 'the changed code did not load';
    }
  }
  return { kind, skipped };
}

/** The boldest first. */
async function variantsOf(
  run: Run,
  spec: TargetSpec,
  kind: Shake,
  seed: string,
): Promise<Variant[]> {
  const source = run.sources[0]!;
  const language = languageOf(source.file);
  const variant = ({ text, lines }: Relined, changed: Partial<TargetSpec> = {}): Variant[] => {
    // In a notebook the target is one cell, which the spec need not name.
    const own = path.resolve(run.target.root, source.file);
    const others = Object.entries(spec.overrides ?? {}).filter(
      ([file]) => realSource(file) !== own,
    );
    const overrides = { ...Object.fromEntries(others), [own]: text };
    return text === source.text ? [] : [{ spec: { ...spec, overrides, ...changed }, lines }];
  };
  if (kind === 'reformat')
    return variant(reformatted(source, seededRandom(seed), run.target.script));
  if (kind === 'misleading-comments') {
    return variant(
      withMisleadingComments(source, language.lineComment, seededRandom(seed), run.target.script),
    );
  }

  // Read as one text, so that the set-up and the call follow a function's new name.
  const border = `\n${language.lineComment} \u0001\n`;
  const whole = [source.text, spec.setup ?? '', spec.call ?? ''].join(border);
  const all = (await language.syntax()).findVariables(whole, source.file);
  const locals = all.filter((variable) => variable.kind === 'local');
  return (locals.length < all.length ? [all, locals] : [all]).flatMap((variables) => {
    const names = newNames(variables, whole, kind === 'misleading-names', seededRandom(seed));
    const [text = '', setup, call] = renamed(whole, variables, names).split(border);
    const [outer = '', ...inner] = spec.function?.split('.') ?? [];
    const moved = variables.some(({ name, kind: what }) => name === outer && what === 'function');
    const name = moved ? [names.get(outer), ...inner].join('.') : spec.function;
    return variant({ text, lines: unmoved(text) }, { setup, call, function: name });
  });
}

function behavesAlike({ actual: before }: Run, { actual: after }: Run, lines: number[]): boolean {
  const [old, shaken] = [before.trace!, after.trace];
  if (shaken === null) return false;
  const moved = (place: number): number | undefined =>
    sourceOf(place) === 0 ? lines[place] : place;
  const sameSteps =
    old.projectSteps === shaken.projectSteps &&
    old.path.places
      .slice(0, shaken.path.places.length)
      .every((place, at) => moved(place) === shaken.path.places[at]);
  const ending = ({ outcome }: Run['actual']): string | undefined => {
    if (outcome?.kind === 'raised') return `raised ${outcome.exception}`;
    return outcome?.kind === 'returned' && outcome.literal
      ? `returned ${outcome.value}`
      : outcome?.kind;
  };
  return (
    sameSteps && ending(before) === ending(after) && before.output?.stdout === after.output?.stdout
  );
}
