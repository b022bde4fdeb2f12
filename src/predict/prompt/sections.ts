import { sum } from '../../core/numbers';
import { languageNamed } from '../../languages/registry';
import type { Known } from './known';
import { numberLines } from './listing';
import { extent, outcomeField, printedField, scopeRule, sentencesFor } from './terms';
import { textOf, threadsField } from './terms';
import { checkpointsField, confidenceField, countsField } from './whole-call';

/** The parts of a prompt, each a Markdown section, for any style to put together. */

/** A fence that nothing in `text` can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.replace(/\n$/, '')}\n${fence}`;
}

export const paragraphs = (...parts: (string | null | false | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

export function taskSection({ language, pausedAt }: Known): string {
  const name = languageNamed(language)?.name ?? language;
  const what = pausedAt === null ? '' : ' next, as a debugger steps through it';
  return `Predict what this ${name} code does${what}. Only read it: run nothing and use no tool.`;
}

/** The example adds nothing to the rules. It helps a small model, which cannot follow more code than this. */
const EXAMPLE_UP_TO_CHARS = 5_000;

/** What a step is. */
export function conventionSection(known: Known): string {
  const { language, pausedAt, figures } = known;
  if (!figures.some(({ kind }) => kind === 'trace')) return '';
  const convention = pausedAt === null ? languageNamed(language)?.convention : undefined;
  if (convention === undefined) {
    return paragraphs(
      '## What a trace is',
      "A trace lists, in order, the line of each stop that the debugger makes as it steps through the code. It follows the debugger's own stops, so a line is listed again each time that it stops there.",
    );
  }
  const own = known.entry === 'script' ? convention.script.rules : [];
  const rules = sentencesFor(known, [...convention.rules, ...own]).map((rule) => `- ${rule}`);
  const section = paragraphs('## What a trace is', rules.join('\n'));
  if (sum(known.code.map(({ listing }) => listing.length)) > EXAMPLE_UP_TO_CHARS) return section;
  const { source, call, trace, value } = convention.example;
  const outcome = `{"kind": "returned", "value": ${JSON.stringify(value)}}`;
  return paragraphs(
    section,
    'An example, not the code to predict:',
    fenced(numberLines(source).join('\n')),
    `For \`${call}\` the answer starts: {"trace": [${trace.join(', ')}], "outcome": ${outcome}}`,
  );
}

export function codeSection({ code, isAbridged }: Known): string {
  return paragraphs(
    '## The code',
    isAbridged &&
      `Comments and the code at \`…\` are left out${code.length > 1 ? ', as are imports of shown code' : ''}. What is shown may or may not run.`,
    ...code.map(({ file, listing }) => `${file}:\n${fenced(listing)}`),
  );
}

const DATABASE = {
  test: 'Django is set up, with a new database that holds only what migrations and set-up put in it.',
  real: "Django is set up, with the project's own database.",
};

/** How a script is started, and the files that its arguments name. */
function scriptStart({ file, args, inputFiles, stdin }: Known): string {
  const given = args.length > 0 ? `the arguments ${JSON.stringify(args)}` : 'no arguments';
  return paragraphs(
    `${file} is run as the main program, with ${given}${stdin ? '' : ' and an empty standard input'}.`,
    ...inputFiles.map(({ name, text }) => {
      const ending = text.endsWith('\n') ? '' : ', with no newline at its end';
      return `The file ${name} ${text ? `holds${ending}:\n${fenced(text)}` : 'is empty.'}`;
    }),
  );
}

/** What ran before a notebook's call or cell. */
function notebookStart(known: Known, cell: number): string {
  const earlier = known.call ? cell : cell - 1;
  return sentencesFor(known, [
    `This is a Jupyter notebook, whose cells share one scope.${earlier > 0 ? ` Its cells up to cell ${earlier} have run in order, and what they ran takes no steps.` : ''}`,
    [/\bdisplay\(/, '`display(x)` prints `repr(x)`.'],
    known.call ? `Then this is evaluated:\n${fenced(known.call)}` : `Now cell ${cell} is run.`,
  ]).join(' ');
}

/** The call, test or script, and all that it is given. */
export function callSection(known: Known): string {
  const { file, call, cell, test, setup, testSource, stdin, pausedAt, runtime } = known;
  const values = known.arguments
    .map(({ name, value, cut }) => `${name} = ${value}${cut ? ' … (cut)' : ''}`)
    .join('\n');
  if (pausedAt !== null) {
    return paragraphs(
      '## Where it is paused',
      extent(known),
      values && `The variables there:\n${fenced(values)}`,
    );
  }
  const entered = `${known.function ?? 'The function'} has these arguments in its first call${known.entry.startsWith('call-in') ? '' : ', which other steps may come before'}:`;
  const isScript = known.entry.endsWith('script');
  return paragraphs(
    isScript ? '## The run' : '## The call',
    known.prepare &&
      `This ran before ${file} loaded, and takes no steps:\n${fenced(known.prepare)}`,
    known.database && DATABASE[known.database],
    setup && `This set-up has already run, and takes no steps:\n${fenced(setup)}`,
    cell
      ? notebookStart(known, cell)
      : isScript
        ? scriptStart(known)
        : call && `Once ${file} has loaded, this is evaluated in it:\n${fenced(call)}`,
    test && `The test ${test} is run.`,
    testSource && fenced(testSource),
    extent(known),
    values && `${entered}\n${fenced(values)}`,
    stdin && `Standard input holds:\n${fenced(stdin)}`,
    `It runs on ${runtime.version}, ${runtime.machine}.`,
  );
}

/** From the text alone, since whether threads ran is part of the answer. */
export const asksForThreads = (known: Known): boolean =>
  known.threads && /thread|executor|multiprocessing\.dummy/i.test(textOf(known));

/** One line for each field of the reply, the trace first. */
export function answerFields(known: Known): string[] {
  const { code, file, language, entry, ask, runtime } = known;
  const trace = `"trace": the line number of each step, in order. ${scopeRule(known)} Stop after ${ask} steps, and use no "..." or comments.`;
  if (entry === 'paused') return [trace];
  const terms = {
    memoryMeaning: runtime.memoryMeaning,
    elsewhere:
      code.length > 1 && known.scope !== 'project'
        ? `Write a line outside ${file} as "path:line".`
        : '',
    names: sentencesFor(known, languageNamed(language)?.convention.names ?? []).join(' '),
    reuse: languageNamed(language)?.convention.reuse ?? '',
    isScript: entry === 'script',
  };
  const fields = known.figures.flatMap((figure) => {
    if (figure.kind === 'trace')
      return asksForThreads(known) ? [trace, threadsField(known)] : trace;
    if (figure.kind === 'counts') return countsField(known);
    if (figure.kind === 'checkpoints') return checkpointsField(known);
    if (figure.kind === 'printed') return printedField(known);
    return figure.kind === 'outcome' ? outcomeField(known) : (figure.ask?.(terms) ?? []);
  });
  return [...fields, confidenceField(known)];
}

export function answerSection(fields: string[], instruction: string): string {
  return paragraphs(
    '## Your answer',
    'One JSON object with these fields:',
    fields.map((field) => `- ${field.trim()}`).join('\n'),
    instruction,
  );
}
