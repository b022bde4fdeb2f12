/** Reviews every change between two versions of a repository. */
import { goesBy } from '../../core/scope';
import { existsSync } from 'node:fs';
import { InputError } from '../../core/errors';
import { splitLines } from '../../core/format';
import { isInside, realPath, relativeTo } from '../../host/files';
import { askingOnce } from '../../observe/repeats';
import { onBothSides, type Review } from '../format';
import type { ReviewOptions } from '../spec';
import { overallRatio, verdictOf } from '../speed/statistics';
import { changedLinesOf, readFile, spanOf, WHOLE_FILE, type Change } from './changed';
import { readChangedFiles, type OtherFile } from './files';
import {
  CHANGES_FORMAT,
  type Changes,
  type Lines,
  type ReviewedFunction,
  type Skipped,
} from './format';
import { checkGiven, givenEntries } from './given';
import { isCallable, Judge, type Evidence } from './judge';
import { reviewNotebook } from './notebooks';
import { inOrder, isOfScript, needOf } from './plan';
import { placeOf } from './revert';
import { Reviewer } from './reviewer';
import { withSides, type Sides } from './sides';
import type { ChangesSpec, ChangesWatchers } from './spec';
import { Users } from './users';
import { narrowed, notReviewed, ofScript, verdictOn, type Judged } from './verdicts';

type Row = Omit<ReviewedFunction, 'review'> & Judged;

const NOWHERE = { lines: { old: null, new: null }, changedLines: null };

/** Rejects with `InputError` for bad input. What keeps one function from a review is its reason. */
export function reviewChanges(
  spec: ChangesSpec,
  given: ReviewOptions & ChangesWatchers = {},
): Promise<Changes> {
  checkGiven(spec);
  const confirmRepeat = given.confirmRepeat && askingOnce(given.confirmRepeat);
  const options = { ...given, confirmRepeat };
  options.onProgress?.('Reading the changes');
  return withSides(spec, options.signal, (sides) => reviewSides(spec, options, sides));
}

/** Whether a file is among those that the user chose. */
function chooser({ paths = [], script }: ChangesSpec, sides: Sides): (file: string) => boolean {
  const { folder, repository } = sides.base;
  const places = paths.map((given) => {
    const place = sides.inFolder(given);
    if (!isInside(repository.top, realPath(given)))
      throw new InputError(
        'bad-option',
        `${given} is outside the repository ${repository.top}.`,
        'Review one repository at a time.',
      );
    if (existsSync(place) || sides.paths.some((file) => isInside(place, file))) return place;
    throw new InputError(
      'not-found',
      `${given} is in neither version.`,
      'Check the path. To name the original, use --base REF or A..B.',
    );
  });
  return (file) =>
    (places.length === 0 || script ? [folder] : places).some((place) => isInside(place, file));
}

function changedLinesIn(change: Change): Lines | null {
  const { file, parts } = change;
  if (file.text.new === null) return null;
  const last = splitLines(file.text.new).length;
  const lines = changedLinesOf(change).map((line) => ({ start: line, end: line }));
  const gap = parts.old[0] ? placeOf(parts.old[0], file) : 1;
  const { start, end } = spanOf(lines) ?? spanOf(parts.new) ?? { start: gap, end: gap };
  return { start: Math.min(start, last), end: Math.min(end, last) };
}

const rowOfOther = ({ path, error }: OtherFile): Omit<Row, 'file'> => ({
  ...{
    name: WHOLE_FILE,
    kind: 'file',
    change: existsSync(path) ? 'edited' : 'removed',
    ...NOWHERE,
  },
  ...(error
    ? notReviewed(error.problem, error.nextStep)
    : notReviewed(
        'Foretrace runs only Python, JavaScript and TypeScript, and both versions use this file as it is built now.',
        'Review it another way.',
      )),
});

async function reviewSides(
  spec: ChangesSpec,
  options: ReviewOptions & ChangesWatchers,
  sides: Sides,
): Promise<Changes> {
  const { base, labels, commits, notes } = sides;
  const nameOf = (file: string): string => relativeTo(base.folder, file);
  const isChosen = chooser(spec, sides);
  const { sources, others } = await readChangedFiles(base, sides.paths, sides.unsaved);
  const files = await Promise.all(sources.map(readFile));
  const all = files.flatMap(({ changes }) => changes);
  const users = new Users(files, sides, options.signal);
  const data = [
    ...others.filter(({ role }) => role === 'not-code').map(({ path }) => path),
    ...files.filter(({ language }) => !language).map(({ path }) => path.new),
  ];
  const reviewer = new Reviewer(spec, options, sides, files, data);
  const judge = new Judge(all, users, reviewer);

  const skipped = new Map<object, Skipped>();
  const skip = (
    key: object,
    file: string,
    why: Skipped['why'],
    name: string | null = null,
  ): unknown => skipped.set(key, { file: nameOf(file), name, why });
  const isWanted = ({ name }: { name: string }): boolean =>
    spec.function === undefined || goesBy(name, spec.function);
  const chosen: Change[] = [];
  for (const file of files) {
    const place = file.path.new;
    if (!isChosen(place) && !isChosen(file.path.old)) skip(file, place, 'not-chosen');
    else if (file.changes.length === 0) skip(file, place, 'same-code');
    else
      for (const change of file.changes) {
        const need = isWanted(change) ? await needOf(change, users) : 'not-chosen';
        if (need === 'verdict') chosen.push(change);
        else if (need !== 'with-users')
          skip(change, place, need, change.kind === 'file' ? null : change.name);
      }
  }

  for (const entry of await givenEntries(spec, chosen, sides, users)) await judge.runGiven(entry);
  const evidence = new Map<Change, Evidence | null>();
  const rowsSoFar = (): Row[] =>
    [...evidence].map(([change, found]): Row => {
      const [file, { name, kind, parts }] = [nameOf(change.file.path.new), change];
      return {
        ...{ file, name, kind, change: change.change, changedLines: changedLinesIn(change) },
        lines: onBothSides((side) => spanOf(parts[side])),
        ...(found ? verdictOn(change, found) : ofScript(file)),
      };
    });
  const setOf = (rows: Row[]): Changes => {
    const lineOf = ({ changedLines, lines }: Row): number =>
      changedLines?.start ?? lines.old?.start ?? 0;
    rows.sort((a, b) => (a.file === b.file ? lineOf(a) - lineOf(b) : a.file < b.file ? -1 : 1));
    const reviews = [...new Set(rows.flatMap(({ review }) => review ?? []))];
    return {
      format: CHANGES_FORMAT,
      kind: 'changes',
      createdAt: new Date().toISOString(),
      ...wholeOf(rows),
      ...{ root: base.repository.top, labels, commits },
      functions: rows.map((row) => ({ ...row, review: row.review && reviews.indexOf(row.review) })),
      files: files
        .filter(({ changes }) => changes.some((change) => evidence.has(change)))
        .map(({ path, text }) => ({
          file: onBothSides((side) => nameOf(path[side])),
          text: onBothSides((side) => text[side] ?? ''),
        })),
      skipped: [...skipped.values()],
      reviews: reviews.map((review) => {
        const outcome = reviewer.outcomes.find((one) => one.review === review);
        const own = rows.filter((row) => row.review === review);
        return outcome ? narrowed(outcome, own) : review;
      }),
      notes,
    };
  };
  const ordered = inOrder(chosen);
  for (const [at, change] of ordered.entries()) {
    options.onUpdate?.(
      { ...setOf(rowsSoFar()), verdict: 'incomplete' },
      ordered.slice(at).map(({ file, name }) => ({ file: nameOf(file.path.new), name })),
    );
    reviewer.doing = `${change.name} (${at + 1} of ${chosen.length}): `;
    reviewer.nextTurn(ordered.slice(at).filter(isCallable).length);
    const runs = spec.script || !(await isOfScript(change));
    evidence.set(change, runs ? await judge.judge(change) : null);
  }
  // A later review may have found more, also in a change that was not chosen.
  for (const [change, cause] of judge.causes) {
    evidence.set(change, cause);
    skipped.delete(change);
  }
  const rows = rowsSoFar();

  for (const other of others) {
    const [{ path, role }, file] = [other, nameOf(other.path)];
    if (role === 'test' || role === 'tooling' || role === 'not-code') skip(other, path, role);
    else if (!isChosen(path) || (spec.function && role !== 'notebook'))
      skip(other, path, 'not-chosen');
    else if (role !== 'notebook') rows.push({ file, ...rowOfOther(other) });
    else {
      reviewer.doing = `${file}: `;
      const own = await reviewNotebook(path, spec, sides, reviewer);
      if (own.length === 0) skip(other, path, 'same-code');
      rows.push(...own.filter(isWanted).map((row) => ({ file, ...NOWHERE, ...row })));
    }
  }
  if (spec.function !== undefined && rows.length === 0)
    throw new InputError(
      'not-found',
      `No function named ${spec.function} changed.`,
      'Leave out --function, to see which did.',
    );

  return setOf(rows);
}

export function wholeOf(
  rows: readonly Pick<Judged, 'verdict' | 'review'>[],
): Pick<Changes, 'verdict' | 'speedup' | 'interval'> {
  const some = (wanted: Judged['verdict']): boolean =>
    rows.some(({ verdict }) => verdict === wanted);
  if (some('behaviour-changed'))
    return { verdict: 'behaviour-changed', speedup: null, interval: null };
  const judged = new Set<Review>(
    rows.flatMap(({ verdict, review }) => (verdict !== 'not-reviewed' && review) || []),
  );
  const speeds = [...judged].flatMap(({ cases }) => cases.flatMap(({ speed }) => speed ?? []));
  const ratio = overallRatio(speeds);
  return {
    verdict: some('not-reviewed') ? 'incomplete' : verdictOf(speeds),
    speedup: ratio?.speedup ?? null,
    interval: ratio && { low: ratio.low, high: ratio.high },
  };
}
