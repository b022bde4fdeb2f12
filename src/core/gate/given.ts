/** Finds where a prompt gives its own answer away. */
import type { Outcome } from '../actual';
import type { Judgement } from '../judgement';
import type { Answer, PredictedOutcome } from '../prediction';
import type { Run } from '../run';
import { judgeOutcome } from '../score/outcome';
import { placeOf } from '../step';
import { entryOf } from '../terms';
import { isShown } from './withheld';

/** How many lines a result may take up. */
const RESULT_LINES = 12;
const LEAD = /^\s*(?:\*\s|\/\/\s(?=>>>))?\s*/;
/** What stands between a call and its result, in a comment or an assertion. */
const LINK =
  /^\s*;?\s*(?:(?:\/\/|#)\s*(?:[=-]+>|→|returns?\b:?|gives\b|is\b|=)?|===?|[=-]+>|→|is\b|returns\b|,|\)\s*\.(?:resolves\.)?(?:toBe|toEqual|toStrictEqual|to\.(?:deep\.)?(?:equal|eql))\()/i;
const ASSERTS = /\b(?:assert|expect)|\.(?:is|equal|deepEqual|strictEqual)\(/;

/** The outcome counts as given only where the prompt states the true one. */
export function givenIn(run: Run, { origin, shown }: Answer): Judgement['given'] {
  const { outcome } = run.actual;
  if (outcome === null || origin === 'baseline') return undefined;
  const entry = entryOf(run);
  const sources = run.sources.map(({ text }, index) =>
    text
      .split('\n')
      .map((line, at) => (!shown || isShown(run, shown, placeOf(index, at + 1)) ? line : '')),
  );
  const where =
    entry === 'call'
      ? sources.map((lines) => exampleIn(lines, run, outcome)).find(Boolean)
      : entry === 'call-in-test' && assertedByTest(run, outcome) && 'the test asserts it';
  return where ? { outcome: where } : undefined;
}

/** A doctest, an example in a comment, or an assertion, of this very call. */
function exampleIn(lines: string[], run: Run, outcome: Outcome): string | undefined {
  const wanted = squashed(run.target.call ?? '').replace(/^await/, '');
  for (const [at, line] of wanted === '' ? [] : lines.entries()) {
    const rest = after(line, wanted);
    if (rest === undefined) continue;
    const later = lines.slice(at + 1, at + RESULT_LINES).map((next) => next.replace(LEAD, ''));
    if (line.replace(LEAD, '').startsWith('>>>')) {
      if (rest.trim() === '' && states(later, run, outcome)) return 'a doctest shows it';
    } else if (statedAfter([rest, ...later], run, outcome)) {
      return ASSERTS.test(line) ? 'an assertion in the code shows it' : 'an example shows it';
    }
  }
  return undefined;
}

/** The test's first call of the function is compared with its true result, at once or by name. */
function assertedByTest(run: Run, outcome: Outcome): boolean {
  const name = run.target.function
    ?.replace(/\.(__init__|constructor)$/, '')
    .split('.')
    .at(-1);
  const lines = (run.target.testSource ?? '').split('\n');
  const start = lines.findLastIndex((line) => /^\s*((async )?def test|(test|it)\b[.(])/.test(line));
  const body = lines.slice(Math.max(0, start)).join('\n');
  const call = [...body.matchAll(/([\p{L}\d_$#]+)\(/gu)].find(([, called]) => called === name);
  if (call === undefined) return false;
  const end = closing(body, call.index + call[0].length);
  const [before, rest] = [body.slice(0, call.index), body.slice(end)];
  const line = before.slice(before.lastIndexOf('\n') + 1);

  if (outcome.kind === 'raised') {
    const around = `${before.split('\n').slice(-2).join('\n')}${rest.split('\n', 1)[0]}`;
    return /raises|throws?|rejects/i.test(around) && around.includes(outcome.exception);
  }
  if (ASSERTS.test(line))
    return statedAfter(rest.replace(/^\)(?=\s*==)/, '').split('\n'), run, outcome);
  const kept = /([\p{L}\d_$]+) = (?:await )?[\p{L}\d_$.]*$/u.exec(line)?.[1];
  const next = rest.split('\n').slice(1);
  return next.some((each, at) => {
    const tail = kept && ASSERTS.test(each) ? after(each, kept) : undefined;
    return tail !== undefined && statedAfter([tail, ...next.slice(at + 1)], run, outcome);
  });
}

const squashed = (text: string): string => text.replace(/\s+/g, '').replaceAll('"', "'");

/** What follows `wanted` in a line, whatever the spacing and quotes. */
function after(line: string, wanted: string): string | undefined {
  if (!squashed(line).includes(wanted)) return undefined;
  const offsets = [...line.matchAll(/\S/g)].map(({ index }) => index);
  const text = squashed(line);
  for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, at + 1)) {
    if (!/[\w$]/.test(line[offsets[at]! - 1] ?? ''))
      return line.slice(offsets[at + wanted.length - 1]! + 1);
  }
  return undefined;
}

/** The offset after the bracket that closes the one before `from`. */
function closing(text: string, from: number): number {
  let depth = 1;
  const tokens = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|[()]/g;
  for (const { 0: token, index } of text.slice(from).matchAll(tokens)) {
    depth += token === '(' ? 1 : token === ')' ? -1 : 0;
    if (depth === 0) return from + index + 1;
  }
  return text.length;
}

function statedAfter(lines: string[], run: Run, outcome: Outcome): boolean {
  const own = lines.slice(0, RESULT_LINES);
  // `console.log(f(1)); // 2`, or the comment on the next line.
  const text = own.join('\n').replace(/^\)(?=;?\s*(\/\/|#))/, '');
  const link = LINK.exec(text);
  return link !== null && states(text.slice(link[0].length).trimStart().split('\n'), run, outcome);
}

/** Whether the lines begin with the true outcome. */
function states(lines: string[], { target }: Run, outcome: Outcome): boolean {
  if (outcome.kind === 'raised') {
    const named = lines.some((line) => line.split(/[^\w$]+/).includes(outcome.exception));
    return named && /^(Traceback|throws|raises)/i.test(lines[0] ?? '');
  }
  const isTrue = (value: string): boolean => {
    const said: PredictedOutcome = { kind: 'returned', value };
    return value !== '' && judgeOutcome(outcome, said, target) === 'right';
  };
  return lines.some((_, last) => {
    const text = lines
      .slice(0, last + 1)
      .join('\n')
      .trim();
    // It may be followed by what closes an assertion, a comment or a docstring, or by a message.
    const ends = [/$/, /\)*[;.]?\s*(\*\/|"""|'''|}\);?)?$/, /\);?$/, /,\s*f?(['"])[^'"]*\1\)?;?$/];
    return ends.some((end) => isTrue(text.replace(end, '').trim()));
  });
}
