/** The code that a prompt shows. */
import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { byCell, cellNumber, cellsOf } from '../../core/cells';
import { CodeMap } from '../../core/code-map';
import { linesAt } from '../../core/gate/reliance';
import { LIMITS } from '../../core/limits';
import { sum } from '../../core/numbers';
import type { OutlineFunction } from '../../core/outline';
import type { Shown } from '../../core/prediction';
import type { Run } from '../../core/run';
import { functionsNamed } from '../../core/scope';
import { isWholeScript } from '../../core/script';
import { lineOf, placeOf, placeOfStep, sourceOf } from '../../core/step';
import { isAsked, termsOf } from '../../core/terms';
import { isInWorkspace } from '../../languages/javascript/probe/load/workspace';
import { looksSecret } from '../secrets';
import { Choice, sizeOf, type Needs } from './choice';
import type { Imported } from './imports';
import { listingOf } from './listing';
import { plainImports, unreadEntries } from './needless';
import { isOnlyImport, linesOf, partsOf, type Part } from './parts';
import { isPython } from './prose';
import { References, type DividedFile } from './references';

/** About 10,000 tokens. */
export const CODE_BUDGET_CHARS = 32_000;
/** Up to this size, all the code of the files that took steps is shown. */
const WHOLE_CHARS = 4_000;
/** Their documentation is shown too, if it is this short. */
const PROSE_CHARS = 600;

export interface ShownFile {
  file: string;
  /** Numbered, with `…` in place of code that is left out. */
  listing: string;
}

export interface Sliced {
  files: ShownFile[];
  /** Something of these files is left out, if only documentation. */
  isAbridged: boolean;
  /** Names the code that the call needs and that is not shown. */
  missing: string[];
  lines: Shown['lines'];
  /** The files that took steps. */
  stepped: string[];
  /** What the files that are shown take from the project's other files. */
  imports: Imported[];
  /** `whole`: none of its code was left out. `needed`: some was, and the call may use it. */
  parts: (Part & { ran: boolean; whole: boolean; needed: boolean })[];
}

/**
 * The target file comes first. Whole functions are kept or left out, never single lines, since that
 * would tell which branches ran. `given` is the text of the call, set-up and test.
 */
export function sliceCode(run: Run, given: string, budget: number): Sliced {
  const stepped = steppedFiles(run);
  const quiet = quietCells(run, stepped);
  const held = [...stepped, ...quiet];
  const references = new References(run.target.root, held, (file) => unstepped(run, file));
  const needs = needsOf(run, stepped, given);
  // The cell that calls the target function takes no step, but leads up to the call.
  if (run.target.script)
    needs.target.push(
      ...(quiet.find(({ source }) => cellNumber(source.file) === run.target.cell)?.parts ?? []),
    );
  const choice = new Choice(references, needs, budget);
  const all = held.flatMap(({ parts }) => parts);
  const isWhole = sizeOf(all) <= WHOLE_CHARS;
  const prose =
    sum(held.map(({ source }) => source.text.length)) - sum(all.map(({ code }) => code.length));
  const isVerbatim =
    isWhole &&
    prose <= PROSE_CHARS + all.length &&
    !quiet.some(({ source }) => looksSecret(source.text));
  if (isWhole) choice.keepAll(all);
  choice.choose();
  const importsOf = (file: string): Imported[] =>
    references.files().find(({ source }) => source.file === file)!.imports;
  const ran = new Set([...needs.inScope, ...needs.outside]);
  if (!isWhole) {
    const imports = references.files().flatMap((file) => file.imports);
    const unread = unreadEntries([...new Set([...choice.kept, ...choice.needed])], imports, given);
    choice.drop(unread.filter((part) => !ran.has(part)));
    choice.drop(plainImports([...choice.kept], importsOf, given).filter((part) => !ran.has(part)));
  }

  // A run lists its files in the order in which they ran.
  const [first, ...others] = references.files();
  const used = others.filter(({ parts }) => parts.some((part) => choice.kept.has(part)));
  const shown = [first!, ...used.sort((a, b) => (a.source.file < b.source.file ? -1 : 1))];
  // A later cell may undo an earlier one, so they are read in order, after what they import.
  shown.sort((a, b) => byCell(a.source.file, b.source.file));
  const listings = shown.map((each) =>
    listingOf(each, choice.kept, isVerbatim && held.some(({ source }) => source === each.source)),
  );
  const cut = new Set(listings.flatMap((each) => each.cut));
  const parts = references.files().flatMap((file) =>
    file.parts.map((part) => {
      const whole = choice.kept.has(part) && !cut.has(part);
      const needed = !whole && (choice.needed.has(part) || cut.has(part));
      return { ...part, ran: ran.has(part), whole, needed };
    }),
  );
  return {
    files: listings.map(({ file, listing }) => ({ file, listing })),
    isAbridged:
      !isVerbatim || shown.some(({ source }) => held.every((each) => each.source !== source)),
    missing: parts
      .filter(({ needed, ran, name }) => needed && (ran || name === null))
      .map(({ name, file, lines }) =>
        name ? `the code of ${name}` : `the code at ${file}:${lines[0]}`,
      ),
    lines: listings.map(({ file, ranges }) => ({ file, ranges })),
    stepped: stepped.map(({ source }) => source.file),
    imports: shown.flatMap(({ imports }) => imports),
    parts,
  };
}

/** The profile adds sources later, and the prompt must be the same before and after. */
function steppedFiles({ sources, actual, target }: Run): DividedFile[] {
  const code = new CodeMap(sources);
  const places = actual.trace?.hits.map(({ place }) => place) ?? [];
  const wanted = new Set<OutlineFunction>([
    ...places.flatMap((place) => code.owner(place) ?? []),
    ...functionsNamed(sources[0]!, target.function ?? ''),
  ]);
  const stepped = new Set([0, ...places.map(sourceOf)]);
  return sources.flatMap((source, index) =>
    stepped.has(index) ? { source, parts: partsOf(source, wanted) } : [],
  );
}

function withoutOutline(file: string, text: string): DividedFile {
  const source = { file, text, outline: { statements: [], clauses: [], functions: [] } };
  return { source, parts: partsOf(source, new Set()) };
}

/** A notebook's cells that took no step. They still gave names their values. */
const quietCells = ({ target }: Run, stepped: DividedFile[]): DividedFile[] =>
  cellsOf(target)
    .filter(({ file }) => stepped.every(({ source }) => source.file !== file))
    .map(({ file, text }) => withoutOutline(file, text));

/** A run does not hold such a file, so it is read, provided that it is still what the call saw. */
function unstepped({ target, createdAt }: Run, file: string): DividedFile | undefined {
  const where = path.join(target.root, file);
  const isOutside =
    file.startsWith('../') && (isPython(file) || !isInWorkspace(target.root, where));
  if (isOutside || file.endsWith('.json') || target.unsaved?.includes(file)) return undefined;
  try {
    const { size, mtimeMs } = statSync(where);
    if (size > LIMITS.sourceBytes || Math.floor(mtimeMs) > Date.parse(createdAt)) return undefined;
    const text = new TextDecoder('utf8', { fatal: true }).decode(readFileSync(where));
    return withoutOutline(file, text.replace(/\r\n?/g, '\n'));
  } catch {
    // What it defines is recorded as unknown.
    return undefined;
  }
}

function needsOf(run: Run, stepped: DividedFile[], given: string): Needs {
  const { sources, question, target } = run;
  const { trace } = run.actual;
  const code = new CodeMap(sources);
  const numbers = new Map(stepped.map(({ source }) => [source.file, sources.indexOf(source)]));
  const placesOf = ({ file, lines }: Part): number[] =>
    numbers.has(file) ? lines.map((line) => placeOf(numbers.get(file)!, line)) : [];
  const hits = new Map(trace?.hits.map((line) => [line.place, line.hits + line.threadHits]));
  const started = new Set([...hits.keys()].flatMap((place) => linesAt(code, place)));
  const steps = [question?.steps ?? [], ...(question?.threads ?? [])].flat();
  const asked = new Set(steps.map((step) => placeOfStep(step, sources)));
  const watched = new Set(question?.checkpoints?.map(({ line }) => placeOfStep(line, sources)));
  const passes = isAsked(termsOf(run));

  const ran = stepped
    .flatMap(({ parts }) => parts)
    .map((part) => ({ part, places: placesOf(part).filter((place) => hits.has(place)) }))
    .filter(({ places }) => places.length > 0)
    .map(({ part, places }) => ({
      part,
      isInScope: places.some(passes),
      isAsked: Number(places.some((place) => asked.has(place))),
      steps: sum(places.map((place) => hits.get(place)!)),
    }))
    .sort((a, b) => b.isAsked - a.isAsked || b.steps - a.steps);
  const named = new Set(functionsNamed(sources[0]!, target.function ?? '').map(({ line }) => line));
  // All of a script's top level is shown, however far it ran. A definition there may be a step.
  for (const { line, kind } of target.script ? code.body(placeOf(0, 1), code.topLevel()) : [])
    if (kind !== 'definition' || isWholeScript(target)) named.add(line);

  return {
    target: stepped[0]!.parts.filter(({ lines }) => lines.some((line) => named.has(line))),
    watched: stepped
      .flatMap(({ parts }) => parts)
      .filter((part) => placesOf(part).some((place) => watched.has(place))),
    inScope: ran.flatMap(({ part, isInScope }) => (isInScope ? part : [])),
    outside: ran.flatMap(({ part, isInScope }) => (isInScope ? [] : part)),
    reading(part, onlyRun) {
      // An import names more than the code uses, and each use is followed to its definition.
      if (isOnlyImport(part)) return [];
      const [texts, places] = [linesOf(part.code), placesOf(part)];
      if (onlyRun && !places.some((place) => started.has(place))) return [];
      return texts.flatMap((text, at) => {
        const place = places[at];
        const header = place === undefined ? undefined : code.header(place);
        if (header && !code.owner(place!) && lineOf(place!) >= header.line) return defaultsIn(text);
        // Of a field, only the value is read.
        if (part.isMember && part.name === null && at === 0)
          return text.replace(/^\s*[\w$.]+(: [^=]*)?(=|$)|^\s*[\w$.]+ =/, '');
        return !onlyRun || header || started.has(place!) ? text : [];
      });
    },
    given: linesOf(given),
    isUntraced: trace?.recorder !== 'probe',
    isPrivate: ({ file, code: text }) => !numbers.has(file) && looksSecret(text),
  };
}

/** The rest of a signature is names and types, which decide nothing. */
const defaultsIn = (signature: string): string =>
  [...signature.matchAll(/=(?!>)([^,]*)/g)].map(([, value]) => value).join(' ');
