import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import type { Note } from '../../core/actual';
import { fileHolding, isCell, isOfNotebook } from '../../core/cells';
import { InputError, orNothing } from '../../core/errors';
import { LIMITS } from '../../core/limits';
import { decodeUtf8, isInside, readUserFile, realPath, relativeTo } from '../../host/files';
import { decodeNotebook, readNotebookText } from '../../languages/python/notebook/format';
import { findLanguage, languageOf } from '../../languages/registry';
import {
  projectOptionsIn,
  projectRoot,
  readSource,
  resolveProject,
  type Project,
} from '../../languages/target';
import { roleOf } from '../changes/roles';
import { changedFunctionsIn } from '../changes/watched';
import { onBothSides, type Both } from '../format';
import type { ReviewSpec } from '../spec';
import { openBoth, withCells, type Aim } from './cells';
import { Commit } from './git';
import type { FilePair, Versions } from './types';

const MOST_DATA_BYTES = 100_000_000;
const IMPORTED_PATH = /\b(from|import|require)[ (]*(['"]).*?\2/g;

/** Nothing is checked out or copied: each version's text is laid over the files as they load. */
export async function resolveVersions(
  spec: ReviewSpec,
  stdin?: string,
  signal?: AbortSignal,
): Promise<Versions> {
  const { file, ref, newFile, newText, overrides } = spec;
  if ([ref, newFile, newText].filter((source) => source !== undefined).length !== 1) {
    throw new InputError(
      'bad-option',
      'A review needs exactly two versions.',
      'Name the original and the new file, or one file and a git ref (--ref HEAD).',
    );
  }
  if (newFile !== undefined && isOfNotebook(newFile) !== isOfNotebook(file)) {
    const problem = 'Only one of the two files is a notebook.';
    throw new InputError('bad-option', problem, 'Compare two notebooks, or two source files.');
  }
  const resolve: Resolve = (name, more = {}, aim = { cell: spec.cell }) =>
    resolveProject({
      ...projectOptionsIn(spec),
      ...aim,
      file: name,
      stdin,
      overrides: { ...overrides, ...more },
    });
  if (isOfNotebook(file)) return ofNotebook(spec, resolve, signal);
  const own = await resolve(file);
  if (ref !== undefined) return againstCommit(own, ref, signal);
  if (newText !== undefined) {
    // A value that only one of them hid would read as a difference.
    const next = { ...(await resolve(file, { [file]: newText })), environment: own.environment };
    return ofOneFile({ old: own, new: next }, labelsOf(spec));
  }

  if (languageOf(newFile!) !== own.language) {
    throw new InputError(
      'bad-option',
      `${path.basename(newFile!)} is not in ${own.language.name}, as ${path.basename(file)} is.`,
      'Compare two files of one language.',
    );
  }
  const other = realPath(newFile!);
  const unsaved = own.overrides[other];
  const text = unsaved ?? (await readSource(newFile!));
  // Its own ending says how to read it, such as TypeScript in place of JavaScript.
  const inPlace = own.file.slice(0, -path.extname(own.file).length) + path.extname(other);
  const place = isInProject(own, other) ? other : inPlace;
  const next = { ...own, file: place, overrides: { ...own.overrides, [place]: text } };
  return {
    ...ofOneFile({ old: own, new: next }, labelsOf(spec)),
    notes: place === other ? [] : neighbourNotes(own, other),
  };
}

type Resolve = (file: string, overrides?: Record<string, string>, aim?: Aim) => Promise<Project>;

const isInProject = ({ root, given }: Project, file: string): boolean =>
  given.root ? file.startsWith(root + path.sep) : projectRoot(file) === root;

function labelsOf({ file, newFile, newLabel = 'new text' }: ReviewSpec): Both<string> {
  if (newFile === undefined) return { old: path.basename(file), new: newLabel };
  const [old, next] = [path.basename(file), path.basename(newFile)];
  return old === next ? { old: file, new: newFile } : { old, new: next };
}

async function ofNotebook(
  spec: ReviewSpec,
  resolve: Resolve,
  signal?: AbortSignal,
): Promise<Versions> {
  const { file, ref, newFile, newText, overrides = {}, cell, calls = [] } = spec;
  const [first] = calls;
  const aim = { cell, function: spec.function, ...first };
  const opener = (name: string, text?: string) => (wanted: Aim) =>
    resolve(name, text === undefined ? {} : { [name]: text }, wanted);
  const isAimed = isCell(file) || Object.values(aim).some(Boolean);
  if (ref !== undefined) {
    const open = (text: string) =>
      openBoth({ old: opener(file, text), new: opener(file) }, 'new', aim);
    return withCells(await againstCommit(await resolve(file, {}, aim), ref, signal, open), isAimed);
  }
  const next =
    newFile === undefined
      ? opener(file, newText)
      : isInProject(await resolve(file, {}, {}), realPath(newFile))
        ? opener(newFile)
        : opener(file, overrides[newFile] ?? readNotebookText(newFile));
  const projects = await openBoth({ old: opener(file), new: next }, 'old', aim);
  return withCells(ofOneFile(projects, labelsOf(spec)), isAimed);
}

/** For a new file from another copy of the project, whose other changes are left behind. */
function neighbourNotes({ file, language }: Project, other: string): Note[] {
  const [here, there] = [path.dirname(file), path.dirname(other)];
  const differing = readdirSync(here).filter((name) => {
    if (findLanguage(name) !== language || name === path.basename(file)) return false;
    const texts = [here, there].map((dir) => textIfAny(path.join(dir, name)));
    return name !== path.basename(other) && !texts.includes(undefined) && texts[0] !== texts[1];
  });
  if (differing.length === 0) return [];
  const text = `The new file ran with the original's ${listed(differing)}, not with its own, which differs. To review both changes, compare against a git ref.`;
  return [{ code: 'neighbours-differ', text }];
}

const listed = (names: readonly string[]): string =>
  names.slice(0, 5).join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');

const textIfAny = (file: string): string | undefined =>
  orNothing(() => decodeUtf8(readUserFile(file, 'file', MOST_DATA_BYTES)));

const pairOf = (projects: Both<Project>): FilePair => ({
  file: onBothSides((side) => relativeTo(projects[side].root, projects[side].file)),
  text: onBothSides((side) => projects[side].overrides[projects[side].file]!),
});

const ofOneFile = (projects: Both<Project>, labels: Both<string>): Versions => ({
  projects,
  labels,
  pairs: [pairOf(projects)],
  added: [],
  notes: [],
});

/** `openNotebook` gives both versions of a notebook from the original's text. */
async function againstCommit(
  working: Project,
  ref: string,
  signal?: AbortSignal,
  openNotebook?: (text: string) => Promise<Both<Project>>,
): Promise<Versions> {
  const { language, root } = working;
  const commit = await Commit.find(working.file, ref, signal);
  const changes = await commit.changes();
  const changed = [...new Set([...Object.keys(working.overrides), ...changes.changed])];
  const isCode = (file: string): boolean => findLanguage(file) === language;
  // Both versions face the same tests, or a test that was changed to fit would hide the change.
  const isSwapped = (file: string): boolean =>
    (isCode(file) || file.endsWith('.json')) &&
    (roleOf(file, commit.folder) !== 'test' || roleOf(working.file, commit.folder) === 'test');
  const reviewed = fileHolding(working.file);
  const contents = await commit.read([...new Set([reviewed, ...changed.filter(isSwapped)])]);
  if (!contents.has(reviewed)) {
    throw new InputError(
      'not-found',
      `${relativeTo(root, reviewed)} is not in ${ref}, so it has no original there.`,
      'Name a ref that has the file, or compare two files.',
    );
  }

  const notebook = await openNotebook?.(decodeNotebook(contents.get(reviewed)!));
  if (notebook) contents.delete(reviewed);
  const unswapped = Object.entries(working.overrides).filter(
    ([file]) => isCode(file) && !isCell(file) && !isSwapped(file),
  );
  const overrides = { ...Object.fromEntries(unswapped), ...notebook?.old.overrides };
  const pairs: FilePair[] = [];
  const notes: Note[] = [];
  for (const [file, bytes] of contents) {
    if (bytes.length > LIMITS.sourceBytes && file !== working.file) continue;
    const name = relativeTo(root, file);
    try {
      const old = (overrides[file] = isCode(file)
        ? await language.decode(bytes, `${name} as it is in ${ref}`)
        : decodeUtf8(bytes));
      if (file === working.file || !isCode(file) || !existsSync(file)) continue;
      const text =
        working.overrides[file] ??
        (await language.decode(readUserFile(file, 'source file', Infinity), name));
      if (text !== old) pairs.push({ file: { old: name, new: name }, text: { old, new: text } });
    } catch (error) {
      // The calls may have nothing to do with this file.
      if (!(error instanceof InputError) || file === working.file) throw error;
      notes.push({ code: 'file-not-read', text: `${error.problem} Its change was not reviewed.` });
    }
  }
  const projects = { old: { ...(notebook?.old ?? working), overrides }, new: working };
  pairs.unshift(pairOf(projects));
  const data = changes.changed.filter((file) => !isCode(file) && file !== reviewed);
  const all = [
    ...changed.filter((file) => !isCell(file) && isInside(commit.folder, file)),
    ...changes.added,
  ];
  return {
    projects,
    labels: { old: ref, new: 'working copy' },
    pairs,
    added: changes.added
      .filter((file) => isCode(file) && isSwapped(file))
      .map((file) => relativeTo(root, file)),
    notes: [...notes, ...dataNotes(data, pairs, root)],
    watched: await changedFunctionsIn(commit, all, working),
  };
}

/** For changed files that the code names and does not import, since only imports can be swapped. */
export function dataNotes(
  files: readonly string[],
  pairs: readonly FilePair[],
  root: string,
): Note[] {
  const code = pairs.map(({ text }) => text.old.replace(IMPORTED_PATH, '')).join('\n');
  const names = files
    .filter((file) => code.includes(path.basename(file)))
    .map((file) => relativeTo(root, file));
  if (names.length === 0) return [];
  const text = `${listed(names)} changed too, but both versions read the new one.`;
  return [{ code: 'data-changed', text }];
}
