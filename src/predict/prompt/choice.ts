/** Chooses the parts of the code that a prompt shows, those that the question needs first. */
import { sum } from '../../core/numbers';
import { codeOf, namesIn } from '../../core/words';
import { isExports, isImport, type Part } from './parts';
import type { Reference, References } from './references';

/** What the run tells of the code. It matters only when not everything is shown. */
export interface Needs {
  /** The target function, with any other of its name. */
  target: Part[];
  /** The functions with a checkpoint, whether or not they ran. */
  watched: Part[];
  /** The parts that took steps in the question's scope, and outside it. Each has the most needed first. */
  inScope: Part[];
  outside: Part[];
  /** A part's lines that name what it uses, or only those among them that ran. */
  reading(part: Part, onlyRun: boolean): string[];
  /** The call, the set-up and the test. */
  given: string[];
  /** No trace tells which functions the target calls. */
  isUntraced: boolean;
  /** It must not be sent. */
  isPrivate(part: Part): boolean;
}

/** An answer rests on the code that runs, so that may take this many times the budget. */
const ALLOWANCE = { inScope: 3, outside: 1.5 };
/** A definition this short is shown whether or not a line that ran reads it. */
const SHORT_CHARS = 300;
/** Code that ran before the call, to build its input or a table: how many calls deep, and how much. */
const UNTRACED = { depth: 3, share: 0.25, chars: 8_000 };
/** Room for code that did not run: this share of the rest, and at least so many characters. */
const SIBLINGS = { share: 0.1, chars: 800 };

/** With its line numbers. */
export const sizeOf = (parts: readonly Part[]): number =>
  sum(parts.map(({ code, lines }) => code.length + 1 + 5 * lines.length));

const isFree = ({ isMember, holder }: Part): boolean => !isMember || isExports(holder);

export class Choice {
  readonly kept = new Set<Part>();
  /** What the call relies on, whether or not it fitted. */
  readonly needed = new Set<Part>();
  private size = 0;
  /** What the code that is shown names besides. */
  private readonly named: Part[][] = [];
  private readonly followed = new Set<Part>();
  /** The names in the call and in the code that is kept. */
  private readonly words: Set<string>;
  /** Data that is read only if its object turns out to be named. */
  private readonly doubtful: Part[] = [];

  constructor(
    private readonly references: References,
    private readonly needs: Needs,
    private readonly budget: number,
  ) {
    this.words = new Set(needs.given.flatMap(namesIn));
  }

  keepAll(parts: Part[]): void {
    for (const part of parts) this.keep([part], Infinity);
  }

  choose(): void {
    const { needs, budget, references } = this;
    const inScope = [...needs.target, ...needs.inScope];
    for (const part of inScope) this.need([part], ALLOWANCE.inScope * budget);
    // Each kind of need has room of its own, so that none crowds out the next.
    const limit = Math.max(ALLOWANCE.outside * budget, this.size + budget / 2);
    for (const part of needs.outside) this.need([part], limit);
    let untraced = this.follow([...inScope, ...needs.outside], this.size + budget);
    untraced.push(...this.take(references.in(needs.given), true, this.size + budget / 4));
    // An object whose methods run was built somewhere.
    for (const { holder } of [...inScope, ...needs.outside])
      if (holder?.isClass) untraced.push(...references.constructorsOf(holder));

    const room = needs.isUntraced ? this.size + budget : this.grownBy(UNTRACED);
    for (let depth = 0; depth < UNTRACED.depth; depth++) {
      const fresh = untraced.filter((part) => !this.followed.has(part));
      for (const part of fresh) this.need([part], room);
      untraced = this.follow(fresh, room);
    }
    for (const part of untraced) this.needed.add(part);
    for (const part of this.likely(this.doubtful)) this.need([part], this.size + budget / 4);
    for (const part of needs.watched) this.keep(this.withShortData([part]), this.size + budget / 4);
    this.addSiblings();
  }

  /** For parts that nothing shown can reach after all. */
  drop(parts: Part[]): void {
    for (const part of parts) for (const set of [this.kept, this.needed]) set.delete(part);
  }

  /** Shows what might have run as well, so that what is shown does not give the path away. */
  private addSiblings(): void {
    const limit = this.grownBy(SIBLINGS);
    const { inScope, outside } = this.needs;
    const holders = [
      ...new Set([...inScope, ...outside].flatMap(({ holder }) => holder ?? [])),
    ].filter(({ isClass }) => isClass);
    const members = holders.flatMap((holder) => this.references.membersOf(holder));
    for (const groups of [this.named, members.map((part) => [part])]) {
      for (const group of groups.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
        // With no imports or constants of its own, it would stand out.
        this.keep(this.withShortData(group), limit);
      }
    }
  }

  /** Keeps the data that these parts read, and gives the functions that they call unseen. */
  private follow(parts: Part[], limit: number): Part[] {
    const { needs, references } = this;
    return parts.flatMap((part) => {
      if (!this.kept.has(part) || this.followed.has(part)) return [];
      this.followed.add(part);
      const [run, all] = [needs.reading(part, true), needs.reading(part, false)];
      const isSeen = run.length > 0 && !needs.isUntraced;
      const frames = references.membersOf(part).filter(({ isFrame }) => isFrame);
      const called = this.take(references.in(isSeen ? run : all, part), !isSeen, limit);
      for (const { parts: other } of isSeen ? references.in(all, part) : []) {
        if (this.isShortData(other)) this.keep(this.withShortData(other), limit);
        else this.named.push(this.likely(other));
      }
      const around = part.holder?.isClass ? [part.holder] : [];
      return [...called, ...this.follow([...frames, ...around], limit)];
    });
  }

  private take(found: Reference[], isUnseen: boolean, limit: number): Part[] {
    return found.flatMap(({ parts: all, isCall }) => {
      const parts = this.likely(all);
      const data = parts.filter(({ name }) => name === null);
      this.doubtful.push(
        ...all.filter((part) => !part.name && part.changes[0] && !parts.includes(part)),
      );
      const functions = parts.flatMap((part) =>
        part.isClass ? this.references.constructorsOf(part) : part.name === null ? [] : part,
      );
      this.need(data, limit);
      this.named.push(...functions.map((part) => [part]));
      return [...(isUnseen && isCall ? functions : []), ...this.follow(data, limit)];
    });
  }

  /** Anything may have a member of some name. One is meant only if its class is shown, or its object named. */
  private likely(parts: Part[]): Part[] {
    return parts.filter((part) => {
      const [owner] = part.changes;
      if (isFree(part)) return true;
      return (!part.holder || this.kept.has(part.holder)) && (!owner || this.words.has(owner));
    });
  }

  /** With the short definitions that they read, and those that these read. */
  private withShortData(parts: Part[], depth = 2): Part[] {
    if (depth === 0) return parts;
    const read = parts
      .filter((part) => !this.kept.has(part))
      .flatMap((part) => this.references.in(this.needs.reading(part, false), part))
      .flatMap((found) => (this.isShortData(found.parts) ? found.parts : []));
    return [...parts, ...this.withShortData(read, depth - 1)];
  }

  private grownBy({ share, chars }: { share: number; chars: number }): number {
    return this.size + Math.max(chars, share * this.size);
  }

  private isShortData(parts: Part[]): boolean {
    const isPlain = (part: Part): boolean => part.name === null && !part.isClass && isFree(part);
    return parts.every(isPlain) && (sizeOf(parts) <= SHORT_CHARS || parts.every(isImport));
  }

  private need(parts: Part[], limit: number): void {
    for (const part of parts) this.needed.add(part);
    this.keep(parts, limit);
  }

  /** All of them or none, with the blocks around them. */
  private keep(parts: Part[], limit: number): void {
    const added = new Set<Part>();
    const add = (part: Part): void => {
      if (this.kept.has(part) || added.has(part)) return;
      added.add(part);
      if (part.holder) add(part.holder);
      for (const member of this.references.membersOf(part)) if (member.isFrame) add(member);
    };
    parts.forEach(add);
    const size = this.size + sizeOf([...added]);
    if (size > limit || [...added].some((part) => this.needs.isPrivate(part))) return;
    this.size = size;
    for (const part of added) {
      this.kept.add(part);
      for (const name of namesIn(codeOf(part.code))) this.words.add(name);
    }
  }
}
