/** The files that differ between a commit and a folder, with both texts of the source among them. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { decodeUtf8, readUserFile, relativeTo } from '../../host/files';
import type { Language } from '../../languages/language';
import { findLanguage } from '../../languages/registry';
import { checkSourceSize } from '../../languages/target';
import { onBothSides, type Both } from '../format';
import type { Commit } from '../versions/git';
import { roleOf, type Role } from './roles';

/** Source code, or JSON that source code may import. */
export interface SourceFile {
  /** Absolute. The two differ if the file was renamed. */
  path: Both<string>;
  /** Null in a version that lacks the file. */
  text: Both<string | null>;
  /** Undefined for JSON. */
  language: Language | undefined;
}

export interface OtherFile {
  path: string;
  role: Role;
  /** Why source code could not be read. */
  error?: InputError;
}

export interface ChangedFiles {
  sources: SourceFile[];
  others: OtherFile[];
}

const LEAST_ALIKE = 0.5;

/** The share of items that two lists have in common. */
export function likeness(a: readonly string[], b: readonly string[]): number {
  const [first, second] = [new Set(a), new Set(b)];
  const common = [...first].filter((item) => second.has(item)).length;
  return common / Math.max(first.size, second.size, 1);
}

/** Pairs each item that is gone with the new one that is most like it, if any is enough so. */
export function renames<Item>(
  gone: readonly Item[],
  added: readonly Item[],
  alike: (old: Item, next: Item) => number,
): Both<Item>[] {
  const used = new Set<Item>();
  return gone
    .flatMap((old) => added.map((next) => ({ old, new: next, score: alike(old, next) })))
    .filter(({ score }) => score >= LEAST_ALIKE)
    .sort((a, b) => b.score - a.score)
    .filter(
      (pair) => !used.has(pair.old) && !used.has(pair.new) && used.add(pair.old).add(pair.new),
    );
}

/** git finds renames only among files that it tracks. */
function withRenames(sources: SourceFile[]): SourceFile[] {
  const lines = new Map(
    sources.map((file) => [file, (file.text.old ?? file.text.new)!.match(/\S.*/g) ?? []]),
  );
  const pairs = renames(
    sources.filter(({ text, language }) => language && text.new === null),
    sources.filter(({ text, language }) => language && text.old === null),
    (old, next) =>
      old.language === next.language ? likeness(lines.get(old)!, lines.get(next)!) : 0,
  );
  return [
    ...sources.filter((file) => !pairs.some((pair) => pair.old === file || pair.new === file)),
    ...pairs.map((pair) => ({
      path: onBothSides((side) => pair[side].path[side]),
      text: onBothSides((side) => pair[side].text[side]),
      language: pair.new.language,
    })),
  ];
}

/** `paths` may differ. `unsaved` holds texts that stand in place of the folder's own. */
export async function readChangedFiles(
  base: Commit,
  paths: readonly string[],
  unsaved: Readonly<Record<string, string>> = {},
): Promise<ChangedFiles> {
  const roles = new Map(paths.map((file) => [file, roleOf(file, base.folder)]));
  const isRead = (file: string): boolean =>
    roles.get(file) === 'source' || (roles.get(file) === 'not-code' && file.endsWith('.json'));
  const contents = await base.read(paths.filter(isRead));
  const [sources, others]: [SourceFile[], OtherFile[]] = [[], []];
  for (const [file, role] of roles) {
    if (!isRead(file)) {
      others.push({ path: file, role });
      continue;
    }
    const [language, name] = [findLanguage(file), relativeTo(base.folder, file)];
    const decode = async (bytes: Buffer | undefined): Promise<string | null> => {
      if (bytes === undefined) return null;
      checkSourceSize(path.basename(file), bytes.length);
      return language ? language.decode(bytes, name) : decodeUtf8(bytes);
    };
    try {
      const saved = (): Buffer | undefined =>
        existsSync(file) ? readUserFile(file, 'source file', LIMITS.sourceBytes) : undefined;
      const text = {
        old: await decode(contents.get(file)),
        new: unsaved[file] ?? (await decode(saved())),
      };
      if (text.old !== text.new) sources.push({ path: { old: file, new: file }, text, language });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      others.push({ path: file, role, error: language && error });
    }
  }
  return { sources: withRenames(sources), others };
}
