import type { Slot } from '../../languages/signature';
import type { Input } from '../format';
import type { Places } from './places';

/** All that decides an argument: its text, and the set-up's statements that lead to its variables. */
function sourceOf(text: string, { setup }: Input, { syntax }: Places): string {
  if (setup === '') return text;
  const names = new Set(syntax.findNames(`(${text})`));
  const variables = syntax.findAssigned(setup);
  const parts = [text];
  for (const { from, to } of syntax.findStatements(setup).toReversed()) {
    const own = syntax.findNames(setup.slice(from, to)).filter((name) => variables.includes(name));
    if (!own.some((name) => names.has(name))) continue;
    own.forEach((name) => names.add(name));
    parts.push(setup.slice(from, to));
  }
  return parts.join('\n');
}

/**
 * The parameters of the functions that `examples` call, each as `top(reverse)`, that got the same
 * value in all of those and all of `others`.
 */
export function unvariedIn(
  examples: readonly Input[],
  others: readonly Input[],
  places: Places,
): string[] {
  /** By the callee's name. Each has what its first call gave it. */
  const left = new Map<string, Map<Slot, string>>();
  const names = (): string[] =>
    [...left].flatMap(([callee, slots]) =>
      [...slots.keys()].map(({ name }) => `${callee}(${name})`),
    );
  for (const [at, input] of [...examples, ...others].entries()) {
    const isExample = at < examples.length;
    if (!isExample && names().length === 0) break;
    for (const { name, callee, given } of places.read(input).sites) {
      const valueOf = (slot: Slot): string => {
        const texts = given
          .filter((one) => one.slot === slot || one.isSpread)
          .map(({ text, start, from }) => sourceOf(text.slice(from - start), input, places));
        return texts.length > 0 ? texts.join() : (slot.fallback ?? '');
      };
      const slots = left.get(name);
      for (const [slot, first] of slots ?? []) if (valueOf(slot) !== first) slots!.delete(slot);
      if (slots || !callee || !isExample) continue;
      const named = callee.form.slots.filter((slot) => slot.name !== '');
      left.set(name, new Map(named.map((slot) => [slot, valueOf(slot)])));
    }
  }
  return names();
}
