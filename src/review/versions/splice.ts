/** Puts code from a chat, the clipboard or a selection in the place of what it rewrites. */
import path from 'node:path';
import { abbreviate } from '../../core/format';
import { lastName } from '../../core/scope';
import { edited, overlap, type Edit, type Span } from '../../core/spans';
import type { Syntax } from '../../languages/language';
import { wordsIn } from '../model/excerpt';
import { arranged, commentStart, type Place } from './arrange';
import { placedFunctions, type Placed } from './changes';
import { FUTURE_IMPORT, headerEnd } from './header';
import { functionFor, isIn, isMethod, membersOf, statementFor, type Member } from './namesakes';
import { indented, marginOf, refuse, requireParses, WHOLE_FUNCTIONS, type Named } from './pasted';
import { examplesIn, isImport, piecesOf, type Piece } from './pieces';

export interface Spliced {
  text: string;
  /** The statements that only show the code in use, and are not in `text`. */
  examples: string[];
}

export interface Where {
  file: string;
  /** The function that code under another name replaces. */
  target?: string;
  /** Of two versions of one function, take the later. Without this, they are refused. */
  takesLater?: boolean;
}

const EXPORTED = /^(export (default )?|(module\.)?exports(\.[\w$]+)? = )/;
const HOLDERS = ['class _ extends __ {\n', 'const _ = {\n'];
const ELISION =
  /^\s*(#|\/\/|\/\*)\s*((\.\.\.|…)\s*(\*\/)?$|\W*(the )?(rest of|existing|remaining)( \w+){0,2} (code|function|method|logic|body)\b.*(\.\.\.|…|same|unchanged|before)|(\.\.\.|…)\W*(rest|existing|same|unchanged|remaining)\b)/i;
const FIELD = /^\s+(?:(?:static|private|protected|public|readonly) )*#?([\w$]+)[^=(]*=.*[^,([{\\]$/;

/** Each function as a piece. None if the code has anything else. */
function functionsAsPieces(code: string, functions: readonly Placed[]): Piece[] {
  const rest = edited(
    code,
    functions.map((span) => ({ ...span, text: '' })),
  );
  return (linesOfCode(rest).length > 0 ? [] : functions).map((found) => ({
    ...{ from: found.from, to: found.to, source: code.slice(found.from, found.to) },
    ...{ names: [], functions: [found] },
  }));
}

/** Methods with no class or object around them, which are no statements in JavaScript. */
function bareMethods(code: string, file: string, syntax: Syntax): Piece[] {
  const within = (head: string): string => `${head}${code}\n}`;
  const head = HOLDERS.find((one) => syntax.parses(within(one), file));
  if (head === undefined) return [];
  const methods = placedFunctions(within(head), file, syntax).map((found) => ({
    ...found,
    ...{ from: found.from - head.length, to: found.to - head.length, name: lastName(found.name) },
  }));
  return functionsAsPieces(code, methods);
}

function givenPieces({ text, file }: Named, code: string, syntax: Syntax): Piece[] {
  const top = headerEnd(code);
  const ways = [
    () => (syntax.parses(code, file) ? [] : bareMethods(code, file, syntax)),
    () => piecesOf(code, file, syntax),
    // What the parser cannot read in the file, it may meet in the new code too.
    () =>
      syntax.parses(text, file) ? [] : functionsAsPieces(code, placedFunctions(code, file, syntax)),
  ];
  for (const way of ways) {
    const pieces = way();
    if (pieces.length > 0)
      return pieces.filter(
        ({ to, source }) => (to > top && source !== '...') || FUTURE_IMPORT.test(source),
      );
  }
  refuse('does not parse', WHOLE_FUNCTIONS);
}

const linesOfCode = (text: string): string[] =>
  text
    .replace(/("""|''')[^]*?\1|\/\*[^]*?\*\//g, '')
    .split('\n')
    .filter((line) => !/^\s*((#(?!\w)|\/\/).*|\.\.\.|pass)?\s*$/.test(line));

/** The file, and what pasted code does to it. */
class Placing {
  private readonly own: Piece[];
  private readonly ownFunctions: Member[];
  private readonly given: Piece[];
  private readonly placed = new Map<Piece, Place>();

  constructor(
    private readonly text: string,
    private readonly code: string,
    private readonly where: Where,
    private readonly syntax: Syntax,
  ) {
    this.own = piecesOf(text, where.file, syntax);
    this.ownFunctions = membersOf(text, where.file, syntax);
    this.given = this.withOneVersionEach(givenPieces({ text, file: where.file }, code, syntax));
    for (const piece of this.given) this.place(piece);
    for (const piece of this.given) this.joinClass(piece);
  }

  /** It changes something that the file has, and not only its imports. */
  get rewrites(): boolean {
    return [...this.placed].some(([piece, { edits }]) => !isImport(piece) && edits.length > 0);
  }

  /** The functions that the file lacks, and that no other such function uses. */
  get drafts(): Member[] {
    const fresh = this.given
      .flatMap((piece) => this.membersIn(piece))
      .filter((found) => !this.functionFor(found));
    const name = lastName(this.where.target ?? '');
    const alike = fresh.filter((found) => name && lastName(found.name).includes(name));
    const used = (found: Member): boolean =>
      fresh.some(
        (other) => other !== found && wordsIn(other.source).includes(lastName(found.name)),
      );
    const outer = (alike.length > 0 ? alike : fresh).filter((found) => !used(found));
    return outer.length > 0 ? outer : alike.length > 0 ? alike : fresh;
  }

  get isKnown(): boolean {
    return [...this.placed.keys()].some((piece) => !isImport(piece));
  }

  result(): Spliced {
    const { text, code, where, syntax, given, placed } = this;
    const ownNames = new Set(this.own.flatMap(({ names }) => names));
    const examples = examplesIn(
      { code, file: where.file, pieces: given },
      (piece) => placed.has(piece),
      ownNames,
      syntax,
    );
    const kept = given.filter((piece) => !examples.has(piece));
    if (this.own.length === 0 && kept.some((piece) => !placed.has(piece) && !isImport(piece)))
      refuse(
        `adds to ${path.basename(where.file)}, whose own statements cannot be read`,
        'Give only functions that it has, or make the change in a copy and review the two files.',
      );
    const spliced = arranged({ text, code, own: this.own, kept, placed }, syntax);
    requireParses({ text, file: where.file }, spliced, syntax);
    return { text: spliced, examples: [...examples].map(({ source }) => source) };
  }

  private membersIn({ functions }: Piece): Member[] {
    return functions.map((found) => ({ ...found, source: this.code.slice(found.from, found.to) }));
  }

  private functionFor(found: Member): Member | undefined {
    return functionFor(found, this.ownFunctions, this.where.target);
  }

  /** A reply may quote the original before its own version, or after it. */
  private withOneVersionEach(pieces: Piece[]): Piece[] {
    const sourceOf = (piece: Piece): string => indented(piece.source, '');
    const quotes = (piece: Piece): boolean =>
      [...this.own, ...this.ownFunctions].some(
        ({ source }) => indented(source, '') === sourceOf(piece),
      );
    const keyOf = (piece: Piece): string =>
      this.membersIn(piece)
        .map(
          (found) => this.functionFor(found)?.from ?? `${found.name} ${found.source.split('(')[0]}`,
        )
        .join();
    const keys = new Map(pieces.map((piece) => [piece, keyOf(piece)]));
    return pieces.filter((piece) => {
      const versions = pieces.filter((other) => keys.get(other) === keys.get(piece));
      if (piece.functions.length === 0 || versions.length === 1) return true;
      const changed = versions.filter((other) => !quotes(other));
      if (new Set(changed.map(sourceOf)).size > 1 && !this.where.takesLater)
        refuse(`has two versions of ${piece.functions[0]!.name}`, 'Give one at a time.');
      return piece === (changed.at(-1) ?? versions[0]);
    });
  }

  private requireWhole({ source, to }: Member): void {
    // In Python, the comments that end a body are no part of it.
    const [after] = new RegExp(`^(\\n+${marginOf(source)}[ \\t]+#.*)*`).exec(this.code.slice(to))!;
    const elided = (source + after)
      .split('\n')
      .find((line) => ELISION.test(line) && !this.text.includes(line.trim()));
    if (elided !== undefined)
      refuse(`leaves something out, at “${abbreviate(elided, 60)}”`, 'Give each function whole.');
  }

  /** No edit, if it would change nothing. */
  private replacing(old: Span, source: string): Edit[] {
    const before = this.text.slice(old.from, old.to);
    const kept = EXPORTED.test(source) ? '' : (EXPORTED.exec(before)?.[0] ?? '');
    const comma = before.endsWith('},') && source.endsWith('}') ? ',' : '';
    const text = kept + indented(source, marginOf(before)) + comma;
    return text === before ? [] : [{ from: old.from, to: old.to, text }];
  }

  private place(piece: Piece): void {
    const taken = [...this.placed.values()].map(({ at }) => at);
    const free = this.own.filter((one) => !taken.includes(one));
    const same = (isImport(piece) ? this.own : free).find((one) => isIn(piece, one));
    if (same) return void this.placed.set(piece, { at: same, edits: [] });

    const members = this.membersIn(piece);
    for (const found of members) this.requireWhole(found);
    const known = members.flatMap((found) => this.functionFor(found) ?? []);
    const isBare =
      known.length === 1 && known[0]!.name !== members[0]!.name && members.length === 1;
    const old = isBare ? undefined : statementFor(piece, free);
    // Of a class, a reply may give only the methods that it changes.
    const isWhole = old?.functions.every(
      ({ name }) => !name.includes('.') || members.some((one) => one.name === name),
    );
    if (old && isWhole)
      this.placed.set(piece, { at: old, edits: this.replacing(old, piece.source) });
    else if (old || known.length > 0) this.placeMembers(piece, known[0] ?? old!.functions[0]!);
  }

  /** A part of a class. Its new fields and methods go before `first`. */
  private placeMembers(piece: Piece, first: Span): void {
    const members = this.membersIn(piece);
    const whole = this.own.find((one) => overlap(one, first)) ?? { ...first, source: '' };
    const ownLines = new Set(linesOfCode(whole.source).map((line) => line.trim()));
    const rest = edited(
      this.code.slice(0, piece.to),
      [{ from: 0, to: piece.from }, ...members].map((span) => ({ ...span, text: '' })),
    );
    const fields = linesOfCode(rest).filter(
      (line) => !ownLines.has(line.trim()) && !/^(export )?(class [\w$]+ ?[:{]|\};?)$/.test(line),
    );
    for (const line of fields) {
      const name = FIELD.exec(line)?.[1];
      if (name === undefined || wordsIn(whole.source).includes(name))
        refuse(
          `has only a part of a class, and changes it outside its methods, at “${abbreviate(line, 60)}”`,
          'Give the whole class.',
        );
    }
    const fresh = members.filter((found) => !this.functionFor(found)).map(({ source }) => source);
    const edits = members.flatMap((found) => {
      const old = this.functionFor(found);
      return old ? this.replacing(old, found.source) : [];
    });
    this.placed.set(piece, {
      at: first,
      edits: [...this.beside(first, [...fields, ...fresh]), ...edits],
    });
  }

  /** New members of the class that holds `method`, above it and its comment. */
  private beside(method: Span, sources: readonly string[]): Edit[] {
    const at = commentStart(this.text, method.from);
    const margin = marginOf(this.text.slice(method.from));
    return sources.map((source) => ({ from: at, to: at, text: `${indented(source, margin)}\n\n` }));
  }

  /** A new method that comes without its class joins the methods that come with it. */
  private joinClass(piece: Piece): void {
    const [found] = this.membersIn(piece);
    if (!found || this.placed.has(piece) || found.name.includes('.')) return;
    if (!(isMethod(found) ?? piece.names.length === 0)) return;
    const method = [...this.placed.values()].find(({ at }) =>
      this.ownFunctions.some((one) => one === at && one.name.includes('.')),
    );
    if (method)
      this.placed.set(piece, { at: method.at, edits: this.beside(method.at, [found.source]) });
  }
}

/** A draft such as `find_fast` takes the name of the function that it replaces. */
function renamed(code: string, draft: Member, target: string, syntax: Syntax): string {
  const [own, name] = [lastName(draft.name), lastName(target)];
  const calls = syntax.inputs.findCalls(indented(draft.source, ''), name);
  if (calls.some((call) => call.replace(/^(self|this)\./, '').startsWith(`${name}(`)))
    refuse(
      `calls ${name}, so ${own} cannot take its place`,
      `Give a version that is named ${name}.`,
    );
  return code.replace(/[\p{L}\p{N}_$]+/gu, (word) => (word === own ? name : word));
}

/**
 * The file with each function, class or constant of `code` in the place of its namesake, and all
 * else of it in its own order. Code that rewrites nothing by name takes the place of the function
 * `target`, and is null without one. Throws `InputError` if it cannot be placed.
 */
export function splice(text: string, code: string, where: Where, syntax: Syntax): Spliced | null {
  const placing = new Placing(text, code, where, syntax);
  if (placing.rewrites) return placing.result();
  const draft = placing.drafts.at(-1);
  if (draft === undefined && placing.isKnown) return { text, examples: [] };
  const nothing = `rewrites nothing in ${path.basename(where.file)}`;
  if (draft === undefined)
    refuse(nothing, 'Give a whole function that is to replace one of its own.');
  if (where.target === undefined) return null;
  const again = new Placing(text, renamed(code, draft, where.target, syntax), where, syntax);
  if (again.rewrites) return again.result();
  return again.isKnown
    ? { text, examples: [] }
    : refuse(nothing, `Give a version of ${where.target}.`);
}
