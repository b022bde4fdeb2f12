/** Which answers are one model's. */
import { digestOf } from '../../host/digest';
import { Contestant, type Plan } from './plan';

/** All that 0.1.0 knew of a contestant, and filed its answers under. */
export const byName = (contestant: Contestant): Contestant =>
  Contestant.omit({ identity: true, address: true, reasoningEffort: true }).parse(contestant);

/**
 * The answers filed by name alone go to the first model that comes with that name and those
 * settings, and from then on to no other. 0.1.0 could set no reasoning effort.
 */
export function heirsOf(contestants: readonly Contestant[], earlier: Plan['heirs']): Plan['heirs'] {
  const heirs = { ...earlier };
  for (const each of contestants) {
    if (each.identity && !each.reasoningEffort) heirs[digestOf(byName(each))] ??= each.identity;
  }
  return heirs;
}

export const isHeir = (contestant: Contestant, { heirs }: Plan): boolean =>
  contestant.identity !== undefined &&
  heirs?.[digestOf(byName(contestant))] === contestant.identity;

/** The same but for what differs between machines, such as a model file's path or a URL's token. */
export const looksAlike = (a: Contestant, b: Contestant): boolean =>
  digestOf(byName(a)) === digestOf(byName(b)) &&
  a.reasoningEffort === b.reasoningEffort &&
  (a.address === b.address || a.identity === undefined || b.identity === undefined);

/** The model's name, with what tells it from its namesakes in the same style. */
export function nameAmong(contestant: Contestant, all: readonly Contestant[]): string {
  const { model, prompt } = contestant;
  const namesakes = all.filter((each) => each.model === model && each.prompt === prompt);
  if (namesakes.length === 1) return model;
  const marks = (['reasoningEffort', 'address'] as const).map((field) =>
    new Set(namesakes.map((each) => each[field])).size === namesakes.length
      ? (contestant[field] ?? 'default')
      : null,
  );
  return `${model} (${marks.find(Boolean) ?? namesakes.indexOf(contestant) + 1})`;
}
