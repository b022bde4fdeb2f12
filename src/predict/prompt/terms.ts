/** A question's terms in words, for every style of prompt. */
import { abbreviate } from '../../core/format';
import { PRINTED } from '../../core/limits';
import type { Sentence } from '../../languages/language';
import { languageNamed } from '../../languages/registry';
import type { Known } from './known';
import { unnumbered } from './listing';

const ASYNC = /\b(async|await|Promise)\b/;
/** Code that may hand work to another thread, perhaps inside a library. */
const MAY_HAND_OVER = /thread|executor|worker|pool|client|async/i;

/** All the code that the prompt shows, without line numbers. */
export const textOf = ({ code, call, prepare, setup, testSource }: Known): string =>
  [...code.map(({ listing }) => unnumbered(listing)), call, prepare, setup, testSource].join('\n');

export const mayHandOver = (known: Known): boolean => MAY_HAND_OVER.test(textOf(known));

/** Those that bear on the code that is shown. What ran has no say, so their choice tells nothing. */
export function sentencesFor(known: Known, sentences: readonly Sentence[]): string[] {
  // A test that takes steps is among the files, and its fixtures take none.
  const text = textOf({ ...known, testSource: null });
  return sentences.flatMap((each) =>
    typeof each === 'string' ? each : each[0].test(text) ? each[1] : [],
  );
}

/** Continues "Now predict …". */
export function subject({
  entry,
  call,
  test,
  function: name,
  pausedAt,
  file,
  cell,
}: Known): string {
  const main = cell ? `cell ${cell}` : file;
  const written = abbreviate(call ?? test ?? '', 200);
  switch (entry) {
    case 'call':
      return written;
    case 'test':
      return `the whole of ${written}`;
    case 'call-in-test':
      return `the first call of ${name} in ${written}`;
    case 'script':
      return `the run of ${main}`;
    case 'call-in-script':
      return `the first call of ${name} in the run of ${main}`;
    case 'paused':
      return `from line ${pausedAt} on`;
  }
}

/** Where the question starts and ends. */
export function extent(known: Known): string {
  const { entry, function: name, language, pausedAt, file } = known;
  switch (entry) {
    case 'call':
      return 'Predict all of that expression, inner constructors and calls too. In the run, an awaitable value is awaited, and a generator drained into a list.';
    case 'test':
      return 'Predict the whole test, from its first statement to its end, with every call that it makes. What the runner does before and after that, such as fixtures and hooks, takes no steps.';
    case 'script':
      return `Predict all of it, from its first statement until it ends. Its time and memory include its imports, but not ${known.cell ? 'the earlier cells' : 'the start of the runtime'}.`;
    case 'call-in-script':
    case 'call-in-test': {
      const caller = entry === 'call-in-test' ? 'test' : known.cell ? 'cell' : 'script';
      const counts = languageNamed(language)?.convention.countsBetweenItems;
      return sentencesFor(known, [
        `Predict only the ${caller}'s first call of ${name}, from its first step until it returns or raises. Nothing before or after that counts.`,
        [ASYNC, 'If it is async, its result is awaited, and other tasks that run meanwhile count.'],
        [
          /\byield\b/,
          `If it is a generator, it runs for as long as the ${caller} draws on it, and what the ${caller} does between its items ${counts ? 'counts too' : 'does not count'}. Its result is the list of the items that it gave.`,
        ],
      ]).join(' ');
    }
    case 'paused':
      return `The debugger is paused before line ${pausedAt} of ${file}. The trace starts with that line.`;
  }
}

/** Which steps belong in the trace, and how to write one. */
export function scopeRule(known: Known): string {
  if (known.entry === 'paused') {
    return `List only the stops in this call of ${known.function ?? 'the paused code'}, until it returns. Step over every call, recursive ones too.`;
  }
  const own = `The test's own statements are ${known.testLines ? 'steps too' : 'not listed'}.`;
  return [placesRule(known), known.entry === 'test' && own, mayHandOver(known) && threadRule(known)]
    .filter(Boolean)
    .join(' ');
}

function placesRule({ scope, lines, file, function: name, code }: Known): string {
  if (lines !== null) {
    const where = lines.to > lines.from ? `lines ${lines.from} to ${lines.to}` : `line ${lines.to}`;
    const whose = name === 'default' ? 'the default export' : name;
    return `List only the steps in the text of ${whose}, ${where}, whenever they run.`;
  }
  if (scope !== 'project' || code.length === 1) {
    return `List only the steps in ${file}, whatever calls them.`;
  }
  return `List the steps in all the files above, and no others. Write a line outside ${file} as "path:line".`;
}

/** The same whether or not the call does hand over, since that is part of the answer. */
const threadRule = ({ threads, entry, file, function: name }: Known): string =>
  threads
    ? `Follow the calling thread; but if it takes no step in ${entry.startsWith('call-in') ? name : file} and hands that work to other threads, one task after another, as a web test client does, list the steps of those tasks instead.`
    : 'Follow the calling thread alone.';

export const threadsField = ({ ask }: Known): string =>
  `"threads": only if other threads take such steps and "trace" does not hold them, a list with one trace for each of them, each cut at ${ask} steps. Share a pool's tasks among its threads in any way, since only the tasks' own steps are judged.`;

export const printedField = (known: Known): string =>
  sentencesFor(known, [
    '"stdout": what it prints to standard output, as one string.',
    [/\b(input|question)\(/, 'A prompt for input is printed, but the input is not echoed.'],
    `Stop after ${PRINTED.lines} lines, cut each at ${PRINTED.lineChars} characters, and use no "...".`,
  ]).join(' ');

const VALUE =
  '{"kind": "returned", "value": a literal in a string}, {"kind": "raised", "exception": its class name}';
const NEVER_ENDS = '{"kind": "timeout"} if it never ends';

export function outcomeField({ entry, function: name, language, cell }: Known): string {
  if (entry === 'script' && cell)
    return `"outcome": ${VALUE}, or ${NEVER_ENDS}. The value is that of the cell's last statement, if that is an expression with no semicolon after it, and else None. It is not printed.`;
  if (entry === 'script') {
    const exit = languageNamed(language)?.convention.script.exit;
    return `"outcome": {"kind": "returned"} if it runs to its end or exits with 0, {"kind": "raised", "exception": its class name}${exit ? `, which is "${exit}" for another exit code` : ''}, or ${NEVER_ENDS}.`;
  }
  if (entry === 'call-in-script')
    return `"outcome": how that call of ${name} ends: ${VALUE}, or ${NEVER_ENDS}.`;
  if (entry === 'test') {
    return `"outcome": how the test ends: {"kind": "returned", "test": "passed"}, or {"kind": "raised", "test": "failed"} if an assertion fails, or {"kind": "raised", "exception": E, "test": "error"} for any other exception, where E is the name of its class, or ${NEVER_ENDS}.`;
  }
  if (entry === 'call') return `"outcome": ${VALUE}, or ${NEVER_ENDS}.`;
  return `"outcome": how that call of ${name} ends: ${VALUE}, or ${NEVER_ENDS}. Add "test": "passed", "failed" (an assertion) or "error", for the whole test.`;
}
