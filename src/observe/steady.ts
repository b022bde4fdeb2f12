/**
 * Finds what chance leaves alone in a result that varies. A few runs can agree by luck, so the code
 * must also show that chance has no say.
 */
import type { Chance, ChanceSource, Outcome } from '../core/actual';
import { CodeMap, isTest } from '../core/code-map';
import { fieldOf, sameItems, sortOf, valueOf } from '../core/gate/chance';
import { linesAt, Reliance } from '../core/gate/reliance';
import type { Run } from '../core/run';
import { sameValue } from '../core/score/same-value';
import type { Place } from '../core/step';
import { codeOf, wordsOf } from '../core/words';

/** Any other call may draw on chance. */
const PURE = /^(len|range|sum|abs|round|str|int)\($/;
/** An expression that picks one of several values, which may be of any type. */
const PICKS =
  /\b(if|and|or)\b|\?|&&|\|\||[\w)\]]\[|\b(choices?|sample|get|getattr|pop|at|find|next|match|search|exec|min|max|i?slice|zip)\(/;
const TOKEN = /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[^]/g;

/** `drawn` is the index in the path of the first draw, and `others` are the other runs' outcomes. */
export function steadyParts(
  run: Run,
  sources: ChanceSource[],
  drawn: number,
  others: (Outcome | null)[],
): Chance['steady'] {
  const { trace, outcome } = run.actual;
  const real = valueOf(outcome, run);
  const values = others.flatMap((other) => valueOf(other, run) ?? []);
  if (!trace || trace.path.places.length < trace.projectSteps || !real) return undefined;
  if (values.length < others.length || values.some((value) => sortOf(value) !== sortOf(real)))
    return undefined;

  const { path } = trace;
  const code = new CodeMap(run.sources);
  const textAt = (place: Place): string =>
    linesAt(code, place)
      .map((line) => code.text(line))
      .join('\n');
  const ran = [...new Set(path.places)];
  const calls = ran.flatMap((place) => wordsOf(textAt(place))).filter((word) => word.endsWith('('));
  // A getter is called with no brackets, and so is `new Date`.
  const functions = ran.flatMap((place) => code.owner(place)?.name.split(/[. ]/).at(-1) ?? []);
  const unknown = [...new Set([...calls, ...functions, 'Date'])]
    .filter((name) => !PURE.test(name))
    .map((name) => ({ name, what: 'chance' }));
  const reliance = new Reliance(code, path, { lines: [], unknown, inFull: [] }, undefined, false);
  const choosing = new Set(
    ran.filter(
      (place) =>
        code.statements(place).some(isTest) ||
        code.ancestors(place).some(({ kind }) => kind === 'try') ||
        PICKS.test(codeOf(textAt(place))),
    ),
  );
  // A set gives up its order with no call.
  const byOrder = sources.includes('hash-order');
  for (const index of path.places.keys()) {
    reliance.step(index, false);
    const chooses = reliance.stack.some(
      ({ place, what }) => (what || byOrder) && choosing.has(place),
    );
    if (index >= drawn && chooses) return undefined;
  }
  if (byOrder)
    return { items: sources.length === 1 && values.every((value) => sameItems(real, value)) };

  const written = writtenFields(textAt(path.places[path.depths.lastIndexOf(1)] ?? 0));
  const hasThoseKeys =
    real.kind === 'map' &&
    real.entries.length === written?.length &&
    written.every(({ key }) => [real, ...values].every((value) => fieldOf(value, key)));
  if (!hasThoseKeys) return {};
  const isSteady = ({ key, words }: Field): boolean =>
    !reliance.reliesOn(words) &&
    values.every((value) => sameValue(fieldOf(real, key)!, fieldOf(value, key)!));
  return { fields: Object.fromEntries(written.map((field) => [field.key, isSteady(field)])) };
}

interface Field {
  key: string;
  words: string[];
}

/** Those of `return { a: 1, b }`, if the statement spells out every key. */
function writtenFields(statement: string): Field[] | undefined {
  const items = [''];
  let depth = 0;
  for (const token of /^\s*return \{([^]*)\};?\s*$/.exec(statement)?.[1]?.match(TOKEN) ?? []) {
    depth += '([{'.includes(token) ? 1 : ')]}'.includes(token) ? -1 : 0;
    items.push(...(token === ',' && depth === 0 ? [''] : [items.pop() + token]));
  }
  const fields = items
    .filter((item) => item.trim() !== '')
    .map((item) => /^\s*(['"]?)([\w$]+)\1\s*(?::([^]*))?$/.exec(item));
  if (fields.length === 0 || !fields.every((field) => field !== null)) return undefined;
  return fields.map(([, , key, value]) => ({ key: key!, words: wordsOf(value ?? key!) }));
}
