/** What a function takes, in terms that fit any language. Calls are made up from it. */
import { orNothing } from '../core/errors';
import { LIMITS } from '../core/limits';
import { decodeUtf8, readUserFile } from '../host/files';
import type { ProjectFiles } from './project';

/**
 * What a type, or a test in the code, lets in besides the values that calls are made from.
 * `fewer`: any field may be missing. `whole`: its numbers may be meant as whole ones.
 * `condition`: it is tested for being true. `to-text`, `to-number`: it is converted to one.
 * `unstated`: it is an item of a type, such as a bare `list`, that says nothing of its items.
 */
export type Allowance =
  | Shape
  | 'anything'
  | 'iterator'
  | 'fewer'
  | 'whole'
  | 'condition'
  | 'to-text'
  | 'to-number'
  | 'unstated';

/** A kind of value. */
export type Shape = Kind & { allows?: Allowance[] };

type Kind =
  | { kind: 'any' | 'integer' | 'float' | 'boolean' | 'text' | 'bytes' }
  | { kind: 'list'; item: Shape }
  | { kind: 'map'; key: Shape; value: Shape }
  /** The likeliest first. */
  | { kind: 'either'; options: Shape[] }
  /** One of these expressions. `imports` is a line of set-up that they need. */
  | { kind: 'values'; texts: string[]; imports?: string }
  | Form;

/** A value that is written around others, such as a constructor's call or a record. */
export interface Form {
  kind: 'form';
  /** The last name that its calls have in the project, if they may show what to give it. */
  name?: string;
  slots: Slot[];
  /** The further keywords that the function reads, if it takes any. */
  keywords?(): Slot[];
  /** It is a literal with a key for each slot. */
  isRecord?: boolean;
  imports?: string;
  /** From each slot's text, which is undefined for one that is left out. */
  write(given: Given): string;
}

export type Given = readonly (string | undefined)[];

/** What the code says of a parameter or a field. */
export interface Evidence {
  /** By a type, in the code or in its documentation. */
  declared?: Shape;
  /** By what is done with it, or by its default. */
  used?: Shape;
  /** The literals that it is compared with. */
  values?: string[];
}

export interface Slot {
  name: string;
  optional?: boolean;
  /** It takes all further arguments. Its evidence is about one of them. */
  rest?: boolean;
  /** It can be passed by its name. */
  hasKeyword?: boolean;
  /** Its default, as it is written. */
  fallback?: string;
  /** Worked out when it is wanted, since types may be recursive, and may lie in other files. */
  evidence(): Evidence;
}

/** Values that each language has in its own way. */
export type Stock = Record<
  'function' | 'date' | 'stream' | 'pattern' | 'error' | 'record' | 'pair' | 'others',
  Shape
>;

export interface Signature {
  /** Gives the call. */
  call: Form;
  /** Statements of set-up, such as making a method's object and, if optional, filling it. */
  before: Slot[];
  /** For a generator, which may be endless: an expression for the first few items of its call. */
  firstItems?: (call: string) => string;
  stock: Stock;
  /** The names at the top of the file, which a call may use and its set-up must not take. */
  names: Set<string>;
}

export const [ANY, INTEGER, FLOAT, BOOLEAN, TEXT, BYTES] = (
  ['any', 'integer', 'float', 'boolean', 'text', 'bytes'] as const
).map((kind): Shape => ({ kind })) as [Shape, Shape, Shape, Shape, Shape, Shape];

export const listOf = (item: Shape = ANY): Shape => ({ kind: 'list', item });
export const mapOf = (key: Shape = TEXT, value: Shape = ANY): Shape => ({
  kind: 'map',
  key,
  value,
});
export const valuesOf = (texts: string[], imports?: string): Shape => ({
  kind: 'values',
  texts,
  imports,
});

export const optionsOf = (shape?: Shape): Shape[] =>
  shape?.kind === 'either' ? shape.options : shape ? [shape] : [];

/** Any one of these. It is `ANY` if none says more than that. */
export function either(...shapes: (Shape | undefined)[]): Shape {
  const options = [...new Set(shapes.flatMap(optionsOf))].filter(({ kind }) => kind !== 'any');
  const allows = [...new Set(shapes.flatMap((shape) => shape?.allows ?? []))];
  if (allows.length > 0)
    return options.length > 0 ? { kind: 'either', options, allows } : { kind: 'any', allows };
  return options.length > 1 ? { kind: 'either', options } : (options[0] ?? ANY);
}

export const allowing = (shape: Shape | undefined, ...allows: Allowance[]): Shape =>
  either(shape, { kind: 'any', allows });

/** A type that says that any value will do, unlike `ANY`, which says nothing. */
export const ANYTHING = allowing(ANY, 'anything');

export const UNSTATED = allowing(ANY, 'unstated');

/** A type or a test that lets in these expressions, such as `None`. */
export const orElse = (...texts: string[]): Shape => allowing(ANY, valuesOf(texts));

export const slotOf = (name: string, declared: Shape): Slot => ({
  name,
  evidence: () => ({ declared }),
});

/** A value that is written around values of these shapes, which take its name as their own. */
export const around = (
  shapes: Shape[],
  write: (...texts: string[]) => string,
  imports?: string,
): Form => ({
  kind: 'form',
  slots: shapes.map((shape) => slotOf('', shape)),
  imports,
  write: (given) => write(...(given as string[])),
});

/** The methods whose names say that they put something into their object. */
export const FILLS =
  /^(add|append|push|insert|put|set|enqueue|enq|offer|feed|register|record|__setitem__)(_?(item|node|edge|value|entry|word|back|last|left|right))?$/i;

/** A name like `wanted` that is not among `taken`. */
export function freeName(wanted: string, taken: ReadonlySet<string>): string {
  let name = wanted;
  for (let number = 2; taken.has(name); number++) name = `${wanted}${number}`;
  return name;
}

/** A project file as it would run. Undefined if it cannot be read. */
export const textIn = ({ overrides }: ProjectFiles, file: string): string | undefined =>
  overrides[file] ??
  orNothing(() => decodeUtf8(readUserFile(file, 'source file', LIMITS.sourceBytes)));
