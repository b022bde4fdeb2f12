/** Makes a suite from a project: its real calls, the same every time, across trace lengths. */
import { existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { InputError } from '../../core/errors';
import { loadingIn, withPaths } from '../../core/invocation';
import { DEFAULTS } from '../../core/limits';
import { seededRandom, shuffled } from '../../core/random';
import { realPath, relativeTo } from '../../host/files';
import { filesUnder, INSTALLED_OR_BUILT, MOST_FOLDERS } from '../../host/project-files';
import { findLanguage, languageOf } from '../../languages/registry';
import { digestOf } from '../../host/digest';
import { BUCKET_NAMES, bucketOf } from '../figures/accuracy';
import { groupBy, interleaved } from '../../core/lists';
import { RECORD_DEFAULTS } from '../options';
import type { Case } from '../suite/case';
import { writeSuite } from '../suite/suite-file';
import { CaseChecker, type Sized } from './case-checker';
import { functionOf, type Candidate, type GatherOptions } from './findings';
import { gather, type Gathered } from './gather';

export interface RecordOptions extends Partial<GatherOptions> {
  /** The suite's file, which its cases' paths are relative to. */
  out: string;
  calls?: number;
  tests?: number;
  perFunction?: number;
}

/** What `suite record --json` prints. */
export interface Recorded {
  format: 1;
  cases: number;
  calls: number;
  functions: number;
  tests: number;
  /** The calls kept, by the steps that a model is asked for. */
  byLength: Record<string, number>;
  dropped: { notDeterministic: number; notRepeatable: number };
  problems: string[];
}

/** To spread the calls over lengths, there are this many to choose from for each that is wanted. */
const CHOICE = 2;
/** These cost a whole test for each pass, so a function gets few of them. */
const THROUGH_TESTS = 2;

/** If it is cancelled once some cases have been checked, it writes those. */
export async function recordSuite(project: string, given: RecordOptions): Promise<Recorded> {
  const { calls = RECORD_DEFAULTS.calls, tests = RECORD_DEFAULTS.tests } = given;
  const { perFunction = RECORD_DEFAULTS.perFunction, seconds = RECORD_DEFAULTS.seconds } = given;
  const {
    jobs = availableParallelism(),
    seed = 1,
    timeoutSeconds = DEFAULTS.timeoutSeconds,
  } = given;
  const options: GatherOptions = { ...given, seconds, jobs, seed, timeoutSeconds };
  const found = await gather(await sourceFilesIn(realPath(project)), options);
  const checker = new CaseChecker(options);

  const pool = callPool(found, perFunction, seed).slice(0, calls * CHOICE);
  const sized = await checker.size(pool, 'Tracing calls');
  const buckets = groupBy(sized, ({ steps }) => bucketOf(steps));
  const acrossLengths = interleaved(BUCKET_NAMES.map((name) => buckets.get(name) ?? []));
  const kept = await checker.keepSteady(
    acrossLengths,
    { wanted: calls, perFunction },
    'Checking calls',
  );
  const wholeTests = testPool(found, tests).map((candidate) => ({ candidate, steps: 0 }));
  const keptTests = await checker.keepSteady(wholeTests, { wanted: tests }, 'Checking tests');

  const isEmpty = kept.length + keptTests.length === 0;
  // Part of a suite is better than none, but never replaces one.
  if (isEmpty || existsSync(given.out)) given.signal?.throwIfAborted();
  if (isEmpty) throw nothingFound(project, found, checker.problem);
  const lengths = groupBy(kept, ({ steps }) => bucketOf(steps));
  const cases = [kept, keptTests].flatMap((list) => casesOf(list, project, given));
  writeSuite(given.out, cases);
  return {
    format: 1,
    cases: cases.length,
    calls: kept.length,
    functions: groupBy(kept, ({ candidate }) => functionOf(candidate)).size,
    tests: keptTests.length,
    byLength: Object.fromEntries(
      BUCKET_NAMES.map((name) => [name, lengths.get(name)?.length ?? 0]),
    ),
    dropped: checker.dropped,
    problems: found.problems,
  };
}

async function sourceFilesIn(dir: string): Promise<string[]> {
  if (!statSync(dir, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError('not-found', `${dir} is not a folder.`, "Name the project's folder.");
  const { files, whole } = await filesUnder(
    dir,
    INSTALLED_OR_BUILT,
    (file, entry) => entry.isFile() && findLanguage(file) !== undefined,
  );
  if (whole) return files;
  const problem = `${dir} has over ${MOST_FOLDERS} folders.`;
  throw new InputError('too-large', problem, 'Name one project in it.');
}

/** In an order that does not depend on which process was quicker. */
function distinct(candidates: Candidate[]): Candidate[] {
  const keyOf = ({ file, setup, call, test, function: name }: Candidate): string =>
    JSON.stringify([file, name, setup, call, test]);
  const byKey = new Map(candidates.map((each) => [keyOf(each), each]));
  return [...byKey.keys()].sort().map((key) => byKey.get(key)!);
}

function callPool({ calls, reached }: Gathered, perFunction: number, seed: number): Candidate[] {
  const random = seededRandom(seed);
  const lists = [...groupBy(distinct([...calls, ...reached]), functionOf).values()].map((all) => {
    const mixed = shuffled(all, random);
    const alone = mixed.filter(({ test }) => test === undefined);
    return alone.length > 0 ? alone.slice(0, perFunction * CHOICE) : mixed.slice(0, THROUGH_TESTS);
  });
  return interleaved(shuffled(lists, random));
}

/** Failing tests are rare, so they come first. Only slow ones have hot spots to rank. */
function testPool({ tests }: Gathered, wanted: number): Candidate[] {
  const named = distinct(tests) as Gathered['tests'];
  const failing = named.filter(({ passed }) => !passed);
  const passing = named.filter(({ passed }) => passed);
  const slowest = passing.toSorted((a, b) => b.seconds - a.seconds);
  const order = new Set(interleaved([failing, slowest, shuffled(passing, seededRandom('tests'))]));
  return [...order].slice(0, Math.ceil(wanted * 1.5)).map(({ file, test }) => ({ file, test }));
}

function casesOf(sized: Sized[], project: string, { out, ...given }: RecordOptions): Case[] {
  const [root, dir] = [realPath(project), path.dirname(realPath(out))];
  const loading = withPaths(loadingIn(given), (name) => relativeTo(dir, realPath(name)) || '.');
  const candidates = distinct(sized.map(({ candidate }) => candidate));
  return candidates.map(({ file, setup, call, test, function: name }) => {
    const task = name === undefined ? test! : `${relativeTo(root, file)}::${name}`;
    return {
      // From its content, so that recording again keeps the ids, and so the answers paid for.
      id: name === undefined ? task : `${task}#${digestOf([setup, call, test]).slice(0, 6)}`,
      file: relativeTo(dir, file),
      language: languageOf(file).id,
      ...{ setup, call, test, function: name, task, ...loading },
      topic: name === undefined ? 'whole tests' : 'calls',
    };
  });
}

function nothingFound(project: string, found: Gathered, problem: string | undefined): InputError {
  if (found.testsFound === 0 && found.calls.length === 0) {
    return new InputError(
      'nothing-to-run',
      `${project} has no tests or doctests that Foretrace can run.`,
      'Write a suite by hand, or use the suite builtin.',
    );
  }
  const cause = found.problems[0] ?? problem;
  return new InputError(
    'nothing-to-run',
    `No call in ${project} could be recorded.${cause ? ` ${cause}` : ''}`,
    "Check that the project's tests run, and name its runtime with --python or --node if need be.",
  );
}
