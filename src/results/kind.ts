import type { Cell } from '../core/cells';
import type { Watching } from '../core/progress';
import type { Action, Doc } from '../document/blocks';
import { readStored, type StoredKind } from './stored';

/** One way to write a result to a file. */
export interface Form<Result> {
  /** Such as "Web page". */
  label: string;
  /** With its dot. It may have several parts. */
  extension: string;
  /** Throws `InputError` if the result lacks what this form shows. */
  render(result: Result): string | Promise<string>;
}

/** Something that can be printed and saved. */
export interface Printable<Result> {
  /** With its dot. Only a result that Foretrace can open again from one file has one. */
  extension?: string;
  /** `actions` are the buttons that the editor offers. */
  toDocument(result: Result, options?: { actions?: Action[] }): Doc;
  /** What `--json` prints, if not the result itself. */
  toJson?(result: Result): unknown;
  toCsv?(result: Result): string | Promise<string>;
  /** Further forms, of this kind alone. */
  forms?: Form<Result>[];
}

/** How a result appears in a list. */
export interface Description {
  title: string;
  /** One line on how it went. */
  summary: string;
  /** Those that were asked. The summary is about the first. */
  models: string[];
  /** More lines, for a tooltip. */
  details: string[];
  /** The name of one of VS Code's icons. */
  icon: string;
  /** By default, when its file was written. */
  createdAt?: string;
}

/** The files that a result was measured on. */
export interface Basis {
  root: string;
  /** The main one. All are relative to `root`. */
  file: string;
  /** By file, the digest of each text for which the result holds. */
  digests: Map<string, string[]>;
  /** In a notebook, the cells that it must still begin with. */
  cells?: Cell[];
  /** Its texts may never have been on disk, so only a file written after this time counts. */
  since?: string;
}

/** `Saved` is what its JSON file holds. */
interface Kind<Saved, Result> extends StoredKind<Saved>, Printable<Result> {
  /** Such as "study". */
  name: string;
  /** Such as "studies". It also names their folder in a history. */
  plural: string;
  /** A history drops the oldest past this many. By default they stay until they are deleted. */
  mostKept?: number;
  describe(saved: Saved): Description;
  /** A name for a file that it is saved to, with no extension. */
  stem(result: Result): string;
  /** Without it, a result is never said to be stale. */
  basis?(result: Result): Basis | undefined;
}

export interface FileKind<Result> extends Kind<Result, Result> {
  extension: string;
  /** In a history, a result replaces the one with the same id. */
  id(result: Result): string;
}

export interface Reading extends Watching {
  /** No page will be drawn, so what only a page shows may be left out. */
  brief?: boolean;
}

/** A result that is worked out from a folder of files. */
export interface FolderKind<Saved, Result> extends Kind<Saved, Result> {
  /** The JSON file that stands for the folder, and then the others that `load` reads. */
  files: readonly [string, ...string[]];
  load(dir: string, reading: Reading): Promise<Result>;
  /** Keeps writers out of the folder, and gives what lets them in again. */
  lock(dir: string): Promise<() => void>;
}

/** All that the command line and the editor need to read, list, print and save a result. */
export type ResultKind<Result = unknown> = FileKind<Result> | FolderKind<unknown, Result>;

export const isFolderKind = <Result>(
  kind: ResultKind<Result>,
): kind is FolderKind<unknown, Result> => 'files' in kind;

/** `place` is the result's file, or its folder. */
export async function readResult<Result>(
  kind: ResultKind<Result>,
  place: string,
  reading: Reading = {},
): Promise<Result> {
  return isFolderKind(kind) ? kind.load(place, reading) : readStored(place, kind);
}

/** Any text, made fit for a file's name. */
export const safeStem = (text: string): string =>
  text.replace(/[^\p{L}\p{N}_.-]/gu, '_').slice(0, 60);
