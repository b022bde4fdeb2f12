import type { Argument } from '../../core/actual';
import type { Shown } from '../../core/prediction';
import type { Run } from '../../core/run';
import { lineOf, placeOfStep, sourceOf } from '../../core/step';
import { termsOf, type Terms } from '../../core/terms';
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
  setup: string | null;
  testSource: string | null;
  stdin: string | null;
  arguments: Argument[];
  /** The line that a debug session was paused on, if the trace is that session's own stops. */
  pausedAt: number | null;
  runtime: { version: string; machine: string; memoryMeaning: string };
  code: ShownFile[];
  /** For the user, never for the model: what had to be left out. */
  warnings: string[];
  /** For the gate, likewise. */
  shown: Shown;
}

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

  const ran = run.sources.map(() => new Set<number>());
  for (const { place } of actual.trace?.hits ?? []) ran[sourceOf(place)]?.add(lineOf(place));
  const asked = run.sources.map(() => new Set<number>());
  for (const step of [run.question?.steps ?? [], ...(run.question?.threads ?? [])].flat()) {
    const place = placeOfStep(step, run.sources);
    if (place !== null) asked[sourceOf(place)]!.add(lineOf(place));
  }
  const sliced = sliceCode(
    run.sources.map((source, index) => ({ source, ran: ran[index]!, asked: asked[index]! })),
    { target: target.function, mentions: Object.values(inputs).join('\n') },
    codeBudgetChars,
  );
  const shown = recordShown(run, sliced, values, TEXT_CHARS);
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
    ...inputs,
    arguments: values,
    pausedAt: actual.trace?.recorder === 'debugger' ? (actual.trace.lines[0] ?? null) : null,
    runtime: {
      version: runtime.version,
      machine: runtime.machine,
      memoryMeaning: runtime.memoryMeaning,
    },
    code: sliced.files,
    shown,
    warnings: cutInputs.length === 0 ? [] : [couldNotHaveKnown(cutInputs)],
  };
}

function couldNotHaveKnown(cut: string[]): string {
  const named = cut.length > 5 ? [...cut.slice(0, 4), `${cut.length - 4} more`] : cut;
  const list = new Intl.ListFormat('en').format(named);
  return `The prompt had to cut ${list}, so the model could not have known all of the input.`;
}
