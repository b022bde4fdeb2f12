/**
 * The probe shares its built-ins with the program, which may replace them: a shim, a spy, or an
 * exercise that writes its own `Array.prototype.map`. The probe's work must not run those.
 */
const { defineProperty, getOwnPropertyDescriptor, ownKeys } = Reflect;

interface Builtin {
  holder: Record<PropertyKey, unknown>;
  key: PropertyKey;
  value: unknown;
}

const HOLDERS: object[] = [
  ...[Array, Object, String, Number, RegExp, Map, Set].flatMap((type) => [type, type.prototype]),
  ...[Function.prototype, JSON, Math],
];

/** The probe replaces two itself, and changing a `constructor` would slow the program for good. */
const isLeftAlone = (holder: object, key: PropertyKey): boolean =>
  key === 'constructor' ||
  key === 'random' ||
  (key === 'toString' && holder === Function.prototype);

const ORIGINALS = HOLDERS.flatMap((holder) =>
  ownKeys(holder)
    .map((key) => ({ holder, key, value: getOwnPropertyDescriptor(holder, key)!.value as unknown }))
    .filter(({ key, value }) => typeof value === 'function' && !isLeftAlone(holder, key)),
).concat(
  [Object.prototype, Array.prototype].map((holder) => ({
    holder,
    key: 'toJSON',
    value: undefined,
  })),
) as Builtin[];

let inside = false;

/** Runs `work` with the original built-ins. It calls no method itself, as any may be the program's. */
export function withOwnBuiltins<Result>(work: () => Result): Result {
  if (inside) return work();
  const replaced: { builtin: Builtin; theirs: PropertyDescriptor }[] = [];
  inside = true;
  try {
    for (let at = 0; at < ORIGINALS.length; at++) {
      const builtin = ORIGINALS[at]!;
      const { holder, key, value } = builtin;
      const theirs = holder[key] !== value && getOwnPropertyDescriptor(holder, key);
      if (theirs && defineProperty(holder, key, { value })) {
        replaced[replaced.length] = { builtin, theirs };
      }
    }
    return work();
  } finally {
    inside = false;
    for (let at = 0; at < replaced.length; at++) {
      const { builtin, theirs } = replaced[at]!;
      defineProperty(builtin.holder, builtin.key, theirs);
    }
  }
}

/** `work`, always run with the original built-ins. */
export function shielded<Given extends unknown[], Result>(
  work: (...given: Given) => Result,
): (...given: Given) => Result {
  return (...given) =>
    withOwnBuiltins(() => Reflect.apply<undefined, Given, Result>(work, undefined, given));
}

/** Calls `look` ahead of each call of these functions. It may change the arguments. */
export function before(
  holder: object,
  names: string[],
  look: (given: unknown[], self: unknown) => void,
): void {
  const functions = holder as Record<string, (...given: unknown[]) => unknown>;
  for (const name of names) {
    if (functions[name] === undefined) continue;
    functions[name] = new Proxy(functions[name], {
      apply(original, self, given: unknown[]) {
        look(given, self);
        return Reflect.apply(original, self, given);
      },
    });
  }
}
