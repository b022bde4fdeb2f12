import path from 'node:path';
import { lastName } from '../../core/scope';
import type { WrittenCall } from '../../languages/inputs';
import type { FoundFunction, Syntax } from '../../languages/language';
import type { ProjectFiles } from '../../languages/project';
import { optionsOf, type Form, type Slot, type Stock } from '../../languages/signature';
import { documentedText } from '../versions/changes';
import type { FilePair } from '../versions/types';

/** A function or a class of the original, and what it takes. */
export interface Callee {
  form: Form;
  stock: Stock;
  /** Its own source with the comment above it, if it is a function. */
  text: string;
}

interface Defined {
  found: FoundFunction;
  pair: FilePair;
}

/** Each parses its file again. */
const MOST_SIGNATURES = 8;
const CONSTRUCTS = /^(__init__|__new__|__post_init__|constructor)$/;

const holderOf = ({ found }: Defined): string | undefined => found.name.split('.').at(-2);

/** The classes whose objects these slots take, by their constructors. */
const formsIn = (slots: readonly Slot[]): Form[] =>
  slots
    .flatMap((slot) => optionsOf(slot.evidence().declared))
    .flatMap((shape) => (shape.kind === 'list' ? optionsOf(shape.item) : shape))
    .flatMap((shape) =>
      shape.kind !== 'form'
        ? []
        : shape.name
          ? shape
          : formsIn(shape.slots.filter(({ name }) => name === '')),
    );

/** Finds, in the files under review, what the calls in an input call. */
export class Callees {
  private readonly defined: Defined[];
  private readonly known = new Map<string, Callee | undefined>();
  private signatures = 0;

  /** Of two functions with one last name, a `changed` one is taken. */
  constructor(
    private readonly project: ProjectFiles,
    private readonly pairs: readonly FilePair[],
    private readonly syntax: Syntax,
    changed: ReadonlySet<string>,
  ) {
    const rank = ({ found }: Defined): number => Number(!changed.has(found.name));
    this.defined = pairs
      .flatMap((pair) =>
        syntax.findFunctions(pair.text.old, this.fileOf(pair)).map((found) => ({ found, pair })),
      )
      .filter(({ found }) => found.template !== null)
      .sort((a, b) => rank(a) - rank(b));
  }

  of({ name, isMember }: Pick<WrittenCall, 'name' | 'isMember'>): Callee | undefined {
    const key = `${isMember} ${name}`;
    if (!this.known.has(key)) this.known.set(key, this.find(name, isMember));
    return this.known.get(key);
  }

  private find(name: string, isMember: boolean): Callee | undefined {
    const named = this.defined.filter(({ found }) => lastName(found.name) === name);
    const methods = this.defined.filter((one) => holderOf(one) === name);
    const defined =
      named.find((one) => (holderOf(one) !== undefined) === isMember) ??
      (isMember ? named[0] : undefined) ??
      methods.find(({ found }) => CONSTRUCTS.test(lastName(found.name))) ??
      methods[0];
    if (defined === undefined) return this.amongTaken(name);
    if (this.signatures++ >= MOST_SIGNATURES) return undefined;

    const { found, pair } = defined;
    const file = this.fileOf(pair);
    const overrides = { ...this.project.overrides, [file]: pair.text.old };
    const signature = this.syntax.findSignature({ ...this.project, file, overrides }, found);
    if (signature === null) return undefined;
    const { call, before, stock } = signature;
    // A class may have no constructor of its own, and is then known by how a method's object is made.
    const form = call.name === name ? call : formsIn(before).find((one) => one.name === name);
    if (form === undefined) return undefined;
    const slots = [...form.slots, ...(form.keywords?.() ?? [])];
    return { form: { ...form, slots }, stock, text: documentedText(pair.text.old, found) };
  }

  /** A class with no methods here, which a function that was found takes. */
  private amongTaken(name: string): Callee | undefined {
    if (!/^_?\p{Lu}/u.test(name)) return undefined;
    for (const callee of this.known.values()) {
      const form = callee && formsIn(callee.form.slots).find((one) => one.name === name);
      if (form) return { form, stock: callee.stock, text: '' };
    }
    return undefined;
  }

  private fileOf(pair: FilePair): string {
    const { root, file } = this.project;
    return pair === this.pairs[0] ? file : path.resolve(root, pair.file.old);
  }
}
