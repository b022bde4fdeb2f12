import type { Argument } from '../../core/actual';
import { figuresFor, type Figure } from '../../core/figures';
import { isShown } from '../../core/gate/withheld';
import type { Shown } from '../../core/prediction';
import type { Run } from '../../core/run';
import { sourceOf } from '../../core/step';
import { termsOf, testFunctionOf, type Terms } from '../../core/terms';
import { isNotAsked } from '../../core/vocabulary';
import { languageNamed } from '../../languages/registry';
import { CODE_BUDGET_CHARS, sliceCode, type ShownFile } from './code';
import { recordShown } from './shown';

/**
 * All that a model may know about a run. A prompt is made from this and never from the run, so
 * no step, result or figure can reach it.
 */
export interface Known extends Terms {
  language: string;
  file: string;
  function: string | null;
  call: string | null;
  test: string | null;
  prepare: string | null;
  /** Which databases a call in a Django project has. */
  database: 'test' | 'real' | null;
  setup: string | null;
  testSource: string | null;
  stdin: string | null;
  /** A script's command line, and those of the files there that may be shown. */
  args: string[];
  inputFiles: { name: string; text: string }[];
  /** In a notebook, the last cell that runs. */
  cell?: number;
  /** Empty if they follow from the rest. */
  arguments: Argument[];
  /** The line that a debug session was paused on, if the trace is that session's own stops. */
  pausedAt: number | null;
  runtime: { version: string; machine: string; memoryMeaning: string };
  code: ShownFile[];
  /** Some of the code or its documentation is left out. */
  isAbridged: boolean;
  /** Those that can be judged, as far as is known before anything runs. */
  figures: Figure[];
  /** For the user, never for the model: what had to be left out. */
  warnings: string[];
  /** For the gate, likewise. */
  shown: Shown;
}

/** By the code of the note that a probe sends before the call begins. */
const DATABASES: Record<string, Known['database']> = {
  'test-database': 'test',
  'real-database': 'real',
};

const TEXT_CHARS = 8_000;
const ARGUMENT_CHARS = 2_000;
const ALL_ARGUMENTS_CHARS = 12_000;

export function whatIsKnown(run: Run, codeBudgetChars = CODE_BUDGET_CHARS): Known {
  const { target, actual, runtime } = run;
  const cutInputs: string[] = [];
  const bounded = (what: string, text: string | null): string | null => {
    if (text === null || text.length <= TEXT_CHARS) return text || null;
    cutInputs.push(what);
    return `${text.slice(0, TEXT_CHARS)}\n… (the rest is cut)`;
  };
  const inputs = {
    call: bounded('the call', target.call),
    prepare: bounded('the preparation', target.prepare ?? null),
    setup: bounded('the set-up', target.setup),
    testSource: bounded("the test's source", target.testSource),
    stdin: bounded('the standard input', target.stdin),
  };
  const given = actual.arguments ?? [];
  const share = Math.min(ARGUMENT_CHARS, Math.ceil(ALL_ARGUMENTS_CHARS / given.length));
  const values = given.map(({ name, value, cut }) => ({
    name,
    value: value.slice(0, share),
    cut: cut || value.length > share,
  }));

  const texts = [
    inputs.call,
    inputs.setup,
    inputs.testSource,
    ...(inputs.prepare ? [inputs.prepare] : []),
  ];
  const sliced = sliceCode(run, texts.join('\n'), codeBudgetChars);
  const { shown, needsArguments } = recordShown(run, sliced, values, TEXT_CHARS);
  const terms = termsOf(run);
  // An argument that the set-up or the call builds in full is known, however long it is.
  if (shown.input !== undefined || terms.entry === 'paused')
    cutInputs.push(...values.filter(({ cut }) => cut).map(({ name }) => `the value of ${name}`));
  cutInputs.push(...sliced.missing);

  return {
    ...terms,
    language: target.language,
    file: target.file,
    function: target.function,
    test: target.test,
    database: run.notes.map(({ code }) => DATABASES[code]).find(Boolean) ?? null,
    ...inputs,
    testSource: withoutListedTest(run, shown, inputs.testSource),
    cell: target.cell,
    args: target.args ?? [],
    inputFiles: (target.inputFiles ?? []).flatMap(({ name, text }) =>
      text === null ? [] : { name, text },
    ),
    arguments: needsArguments ? values : [],
    pausedAt: actual.trace?.recorder === 'debugger' ? (actual.trace.lines[0] ?? null) : null,
    runtime: {
      version: runtime.version,
      machine: runtime.machine,
      memoryMeaning: runtime.memoryMeaning,
    },
    code: sliced.files,
    isAbridged: sliced.isAbridged,
    figures: figuresFor(target).filter((figure) => canBeJudged(run, figure)),
    shown,
    warnings: cutInputs.length === 0 ? [] : [couldNotHaveKnown(cutInputs)],
  };
}

/** A test that is among the numbered code is not given twice. Its fixtures stay. */
function withoutListedTest(run: Run, shown: Shown, testSource: string | null): string | null {
  const test = testSource === null ? undefined : testFunctionOf(run);
  if (test === undefined || !isShown(run, shown, test.end)) return testSource;
  const lines = run.sources[sourceOf(test.end)]!.text.split('\n');
  const own = lines.slice(test.item.startLine - 1, test.item.endLine).join('\n');
  return testSource!.replace(own, '').trimEnd() || null;
}

/** A figure that turns out too small, or whose pass fails, is still asked for: its absence would tell. */
function canBeJudged({ actual, question, target }: Run, figure: Figure): boolean {
  if (figure.pass === 'outcome') return true;
  if (figure.kind !== 'amount' && figure.kind !== 'ranking') return question !== null;
  const { pass } = figure;
  const isLeftOut = isNotAsked(actual.notMeasured[pass === 'allocation' ? 'profile' : pass]);
  return !isLeftOut && (languageNamed(target.language)?.passes.includes(pass) ?? false);
}

function couldNotHaveKnown(cut: string[]): string {
  const named = cut.length > 5 ? [...cut.slice(0, 4), `${cut.length - 4} more`] : cut;
  const list = new Intl.ListFormat('en').format(named);
  return `The prompt had to cut ${list}, so the model could not have known all of the input.`;
}
