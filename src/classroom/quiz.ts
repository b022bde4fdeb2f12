/** What a student is asked about a run. Pure, so that it also runs in an exported page. */
import { answerFrom, NOTHING_PREDICTED } from '../core/answer';
import { CodeMap, isTest } from '../core/code-map';
import { chanceDecides } from '../core/gate/chance';
import { judge } from '../core/judge';
import type { OutlineFunction, Source } from '../core/outline';
import { inScope } from '../core/question';
import type { Run } from '../core/run';
import { calleesOf, functionsNamed } from '../core/scope';
import { isWholeScript } from '../core/script';
import { placeOf, type Step } from '../core/step';
import { inSight, type Range } from './in-sight';
import { wholeCallQuiz, type WholeCallQuiz } from './whole-call';

/** `lines`: list every step. `branches`: follow the real path, and say where each test leads. */
export type QuizMode = 'lines' | 'branches';

/** Listing more steps than this by hand tests patience, not understanding. */
const MOST_LISTED = 30;

export interface Branch {
  /** The step asked for, as an index into `question.steps`; its length for the call's end. */
  index: number;
  /** The step of the test that decides it. */
  test: number;
  /** Null if no more steps ran. */
  answer: Step | null;
}

export interface QuizFile {
  file: string;
  /** The lines that may be chosen as a step. */
  choices: number[];
  /** The lines that may be guessed as the hot line, which the scope does not limit. */
  statements: number[];
  /** What to show at first. */
  ranges: Range[];
}

export interface Quiz {
  suggested: QuizMode;
  /** The line of the target file to look at first. */
  start: number;
  files: QuizFile[];
  /** Only those before `stop`. */
  branches: Branch[];
  whole: WholeCallQuiz;
  /** Where judging stops, as an index into `question.steps`. `reason` continues "…, because". */
  stop: { index: number; reason: string } | null;
}

function stopOf(run: Run): Quiz['stop'] {
  const { chance, ...certain } = run.actual;
  const predicted = { ...NOTHING_PREDICTED, trace: run.question!.steps };
  const truth = answerFrom({ model: '', origin: 'person', predicted });
  // If even the recorded steps are not judged, the one that comes next may not be among them.
  const reason = judge({ ...run, actual: certain }, truth).unjudged?.trace;
  if (reason !== undefined) return { index: 0, reason };
  if (chance?.step == null) return null;
  return { index: chance.step, reason: `${chanceDecides(chance)} what runs next` };
}

function branchesOf({ sources, question, actual }: Run): Branch[] {
  if (question === null || actual.trace === null) return [];
  const code = new CodeMap(sources);
  const { places, depths, entries } = actual.trace.path;
  const isEntry = new Set(entries);
  const placeAt = (index: number): number => places[question.pathIndexes[index]!]!;
  const tests = (index: number | undefined): index is number =>
    index !== undefined && index >= 0 && code.statements(placeAt(index)).some(isTest);

  const branches: Branch[] = [];
  /** Each running frame's latest asked step, by depth. */
  const latest: number[] = [];
  for (const [index, at] of question.pathIndexes.entries()) {
    const depth = depths[at]!;
    // A test that calls a function is decided only once that call has returned.
    const stayed = depth <= depths[question.pathIndexes[index - 1] ?? at]!;
    const resumed = isEntry.has(at) ? undefined : latest[depth];
    const caught = code.statements(placeAt(index)).some(({ kind }) => kind === 'except');
    const test =
      index > 0 && stayed && (tests(index - 1) || caught)
        ? index - 1
        : tests(resumed)
          ? resumed
          : null;
    if (test !== null) branches.push({ index, test, answer: question.steps[index]! });
    latest.length = depth;
    latest[depth] = index;
  }
  const open = latest.findLast(tests);
  if (!question.cut && open !== undefined)
    branches.push({ index: question.steps.length, test: open, answer: null });
  return branches;
}

/** The functions that the names lead to, and those that their calls lead to in turn. */
function reachable(sources: readonly Source[], start: OutlineFunction[]): Set<OutlineFunction> {
  const found = new Set(start);
  const code = new CodeMap(sources);
  for (const caller of found) {
    // The top level is in no outline.
    const index = sources.findIndex(({ outline }) => outline.functions.includes(caller));
    const near = placeOf(Math.max(0, index), 1);
    for (const name of code.body(near, caller).flatMap(({ calls }) => calls))
      for (const { item } of calleesOf(sources, name)) found.add(item);
  }
  return found;
}

/** Null when the run has no step to ask about. */
export function quizOf(run: Run): Quiz | null {
  const { question, target } = run;
  if (question === null || question.steps.length === 0 || run.actual.trace === null) return null;
  const sources = question.scope === 'project' ? run.sources : run.sources.slice(0, 1);
  const passes = inScope(run, question.scope);
  const own =
    target.function === null
      ? sources[0]!.outline.functions
      : functionsNamed(sources[0]!, target.function);
  const top = new CodeMap(sources).topLevel();
  const shown = reachable(sources, isWholeScript(target) ? [top, ...own] : own);
  const asked = question.pathIndexes.map((index) => run.actual.trace!.path.places[index]!);

  const files = sources.map((source, index): QuizFile => {
    const { file, outline } = source;
    const first = placeOf(index, 0);
    const isScript = index === 0 && isWholeScript(target);
    const statements = outline.statements
      .filter(({ owner }) => isScript || owner !== null)
      .map(({ line }) => first + line);
    // A debugger may stop on a line that holds no statement.
    const stops = asked.filter((place) => place > first && place < placeOf(index + 1, 0));
    const choices = [...new Set([...statements, ...stops])]
      .filter(passes)
      .map((place) => place - first);
    const ranges = (isScript ? [top] : outline.functions.filter((item) => shown.has(item))).map(
      ({ startLine, endLine }): Range => [startLine, endLine],
    );
    const isShown = (line: number): boolean =>
      ranges.some(([from, to]) => line >= from && line <= to);
    return {
      file,
      statements: [...new Set(statements.map((place) => place - first))].filter(isShown),
      choices: choices.sort((a, b) => a - b),
      ranges: inSight(source, ranges),
    };
  });
  const stop = stopOf(run);
  const branches = branchesOf(run).filter(({ index }) => index < (stop?.index ?? Infinity));
  const long = (stop?.index ?? question.steps.length) > MOST_LISTED && branches.length > 0;
  return {
    suggested: long ? 'branches' : 'lines',
    start: isWholeScript(target) ? 1 : (own[0]?.startLine ?? 1),
    files,
    branches,
    whole: wholeCallQuiz(run),
    stop,
  };
}
