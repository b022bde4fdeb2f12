/** Who uses what changed. It goes by names alone, so a review must still see that the change ran. */
import path from 'node:path';
import { groupBy } from '../../core/lists';
import { lastName } from '../../core/scope';
import { INSTALLED_OR_BUILT, filesUnder, sourceBytes } from '../../host/project-files';
import type { Language } from '../../languages/language';
import { findLanguage, languageOf, LANGUAGES } from '../../languages/registry';
import { readSource } from '../../languages/target';
import { SIDES } from '../format';
import { isNamesake, oldName, type Change, type ReadFile } from './changed';
import { contains, isImplicit, partsOf, showsBehaviour, type Part } from './parts';
import { roleOf } from './roles';
import type { Sides } from './sides';

/** A function or a statement, in any file. */
export interface User {
  file: ReadFile;
  part: Part;
  /** Undefined if it is the same in both versions. */
  change: Change | undefined;
}

const MOST = { steps: 5, files: 30, users: 200 };

/** The word by which an import names a file. */
function stemOf(file: string): string {
  const { name, dir, ext, base } = path.parse(file);
  return ext === '.json' ? base : /^(index|__init__)$/.test(name) ? path.basename(dir) : name;
}

const isModuleOf = (module: string, file: string): boolean =>
  module.endsWith(stemOf(file)) || module.split(/[./]/).slice(-2).includes(stemOf(file));

/** What is asked about: a name in a file, or with no name the whole file. */
interface Used {
  file: ReadFile;
  name: string;
}

/** Whether a part of `holder` uses it. */
function usage({ file, name }: Used, holder: ReadFile): (part: Part) => boolean {
  const [last = '', owner] = name.split('.').reverse();
  const word = isImplicit(name) ? owner! : last;
  const isMember = owner !== undefined && !isImplicit(name);
  const imported = SIDES.flatMap((side) => holder.parts[side]).flatMap(
    ({ source, name: local }) => {
      const isWhole = source?.name === '*' && isModuleOf(source.module, file.path.new);
      return isWhole || source?.name === word ? { local, isWhole } : [];
    },
  );
  return ({ uses, name: own }) => {
    if (holder === file && isImplicit(name) && own.startsWith(`${owner}.`)) return true;
    if (uses.has(`.${word}`)) return true;
    if (isMember) return false;
    if (holder === file && (uses.has(word) || uses.has(name.split('.')[0]!))) return true;
    return imported.some(({ local }) => uses.has(local));
  };
}

export class Users {
  private readonly texts = new Map<Language, Promise<Map<string, string>>>();
  private readonly unchanged = new Map<string, ReadFile>();

  constructor(
    private readonly files: readonly ReadFile[],
    private readonly sides: Sides,
    private readonly signal?: AbortSignal,
  ) {}

  /** A file as a review needs it, whether it changed or not. */
  async fileAt(file: string, given?: string): Promise<ReadFile> {
    const known = this.files.find((one) => one.path.new === file) ?? this.unchanged.get(file);
    if (known) return known;
    const language = languageOf(file);
    const text = given ?? (await readSource(file));
    const parts = partsOf(text, file, await language.syntax())?.parts ?? [];
    const read = { path: { old: file, new: file }, text: { old: text, new: text }, language };
    this.unchanged.set(file, { ...read, parts: { old: parts, new: parts }, changes: [] });
    return this.unchanged.get(file)!;
  }

  /** The functions and statements that name it, in either version. */
  async of(change: Change): Promise<User[]> {
    const { file, name, kind, parts } = change;
    const own = [...parts.old, ...parts.new];
    if (kind === 'file' && !file.language) return this.usersOf({ file, name: '' });
    if (kind === 'file' || own[0]!.name === '') {
      const words = new Set(own.flatMap(({ uses }) => [...uses]));
      const all = usersIn(file, (part) => part.kind === 'function');
      const near = all.filter(({ part }) =>
        [part.name.split('.')[0]!, ...part.uses].some((word) => words.has(word)),
      );
      return near.length > 0 ? near : all;
    }
    const inside = usersIn(
      file,
      (part) => part.name.startsWith(`${name}.`) && own.some((one) => contains(one, part)),
    );
    const names = [...new Set([name, oldName(change)])];
    const isLocal = own.every(({ kind }) => kind === 'import');
    const naming = await Promise.all(
      names.map((one) => this.usersOf({ file, name: one }, isLocal)),
    );
    return unique([...inside, ...naming.flat()]).filter((user) => user.change !== change);
  }

  /**
   * The functions of both versions that lead to it, public ones first and then the nearest. The
   * search ends at each public one, or with `nearest` at each one and at each edited statement.
   */
  async callersOf(change: Change, nearest = false): Promise<User[]> {
    const isCallable = ({ part, change: own }: User): boolean =>
      part.kind === 'function' &&
      (own === undefined || own.change === 'edited' || own.change === 'renamed');
    const isEnd = (user: User): boolean =>
      isCallable(user) || (nearest && user.change?.change === 'edited');
    let found = await this.of(change);
    for (
      let [step, at] = [0, 0];
      step < MOST.steps && at < found.length && found.length < MOST.users;
      step++
    ) {
      const inner = found
        .slice(at)
        .filter((user) => user.part.name && (!isEnd(user) || (user.part.isPrivate && !nearest)));
      at = found.length;
      const above = await Promise.all(
        inner.map(({ file, part }) => this.usersOf({ file, name: part.name })),
      );
      found = unique([...found, ...above.flat()]);
    }
    return found
      .filter((user) => isEnd(user) && user.change !== change && showsBehaviour(user.part.name))
      .sort((a, b) => Number(a.part.isPrivate) - Number(b.part.isPrivate));
  }

  private async usersOf(used: Used, isLocal = false): Promise<User[]> {
    const holders = [used.file, ...(isLocal ? [] : await this.mentioning(used))];
    return holders.flatMap((holder) => usersIn(holder, usage(used, holder)));
  }

  /** The other files that name both it and its class or file, the nearest first. */
  private async mentioning({ file, name }: Used): Promise<ReadFile[]> {
    const [last, stem] = [lastName(name), stemOf(file.path.new)];
    const owner = name.split('.').at(-2);
    // A public name may come through a package's index, with no word of its file.
    const needles =
      last === '' || last === 'default' ? [stem] : last.startsWith('_') ? [stem, last] : [last];
    const mentions = (text: string): boolean =>
      owner === undefined
        ? needles.every((word) => text.includes(word))
        : text.includes(owner) && (isImplicit(name) || text.includes(last));
    const distance = (other: string): number =>
      path.relative(file.path.new, other).split(path.sep).length;
    const found: ReadFile[] = [];
    for (const language of file.language ? [file.language] : LANGUAGES) {
      const texts = [...(await this.textsOf(language))]
        .filter(([other, text]) => other !== file.path.new && mentions(text))
        .sort(([a], [b]) => distance(a) - distance(b));
      for (const [other, text] of texts.slice(0, MOST.files))
        found.push(await this.fileAt(other, text));
    }
    return found;
  }

  /** By path. Of a changed file, both versions. */
  private textsOf(language: Language): Promise<Map<string, string>> {
    const read = async (): Promise<Map<string, string>> => {
      const { folder } = this.sides.base;
      const isWanted = (file: string): boolean => findLanguage(file) === language;
      const { files } = await filesUnder(folder, INSTALLED_OR_BUILT, isWanted, this.signal);
      const texts = new Map<string, string>();
      for (const file of files.filter((one) => roleOf(one, folder) === 'source'))
        texts.set(file, await language.decode(await sourceBytes(file), file).catch(() => ''));
      for (const { path: place, text } of this.files.filter((one) => one.language === language))
        texts.set(place.new, `${text.old}\n${text.new}`);
      return texts;
    };
    if (!this.texts.has(language)) this.texts.set(language, read());
    return this.texts.get(language)!;
  }
}

function usersIn(file: ReadFile, isUser: (part: Part) => boolean): User[] {
  const changeOf = (part: Part): Change | undefined =>
    file.changes.find(({ parts }) =>
      [...parts.new, ...parts.old].some((one) => isNamesake(one, part)),
    );
  const parts = [...file.parts.new, ...file.parts.old].filter(
    (part) => part.tokens.length > 0 && isUser(part),
  );
  return unique(parts.map((part) => ({ file, part, change: changeOf(part) })));
}

function unique(users: readonly User[]): User[] {
  const groups = groupBy(
    users,
    ({ file, part, change }) => `${file.path.new}\n${change?.name ?? part.name}`,
  );
  return [...groups.values()].map(([first]) => first!);
}
