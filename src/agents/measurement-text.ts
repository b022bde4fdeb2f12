import type { HotFunction, HotLine } from '../core/actual';
import { FIGURE } from '../core/figures';
import { abbreviate, formatBytes, formatCount, formatSeconds } from '../core/format';
import { sum } from '../core/numbers';
import { risingLines } from '../core/peak';
import { printable } from '../core/printable';
import type { Run } from '../core/run';
import { isWholeScript } from '../core/script';
import {
  measuredAmount,
  measuredOutcome,
  measuredTrace,
  missing,
  samplingOf,
} from '../check/report/view/measured';
import { placedCall } from '../check/report/call';
import type { Reading } from '../check/report/view/types';
import { formatShare } from '../document/words';
import { foldedSteps } from './folded-steps';

const RANKED = 5;
const STEPS_CHARS = 900;
const OUTPUT_CHARS = { call: 400, script: 2_000 };

/** A run for an agent: the facts that it would otherwise guess, the most useful first. */
export function measurementText(run: Run): string {
  const { target, runtime, actual } = run;
  const [byTime, byBytes] = [FIGURE.hotLines, FIGURE.allocLines].map((one) => samplingOf(run, one));
  const rises = risingLines(actual).map((rise) => ({ ...rise, hits: null, seconds: null }));
  const lines = [
    `${placedCall(target, 200)}, on ${runtime.version}`,
    figure('Outcome', measuredOutcome(run)),
    figure('Time', measuredAmount(run, FIGURE.time)),
    figure('Peak memory', measuredAmount(run, FIGURE.memory)),
    figure('Trace', measuredTrace(run)),
    ...run.notes.map(({ text }) => `Note: ${abbreviate(text, 300)}`),
    ...stepLines(run),
    ...(actual.hotLines
      ? ranking(run, `Hot lines by time${byTime}`, actual.hotLines, 'seconds')
      : [figure('Hot lines', missing(run, 'profile'))]),
    ...ranking(run, 'Hot functions by own time', actual.hotFunctions, 'seconds'),
    ...ranking(run, `Lines by bytes allocated${byBytes}`, actual.allocLines, 'bytes'),
    ...ranking(run, "Lines during which the process's memory rose", rises, 'bytes'),
    ...printed(
      'stdout',
      actual.output?.stdout,
      isWholeScript(target) ? OUTPUT_CHARS.script : undefined,
    ),
    ...printed('stderr', actual.output?.stderr),
  ];
  return printable(lines.join('\n'));
}

function figure(name: string, { text, detail }: Reading): string {
  const shown = text.length > 600 ? `${text.slice(0, 600)}… (cut)` : text;
  return `${name}: ${shown}${detail ? ` (${abbreviate(detail, 200)})` : ''}`;
}

function stepLines({ actual: { trace }, target, sources }: Run): string[] {
  if (trace === null || trace.lines.length === 0) return [];
  const { text, covered } = foldedSteps(trace.lines, STEPS_CHARS);
  const rest = trace.steps - covered;
  const more = rest > 0 ? `, then ${formatCount(rest)} more steps` : '';
  const lines = [`Lines of ${target.file} in the order that they ran: ${text}${more}`];

  const { functions, statements } = sources[0]!.outline;
  const own = functions.find(({ name }) => name === target.function);
  if (own === undefined || trace.partial) return lines;
  const ran = new Set(trace.hits.map(({ place }) => place));
  const unrun = statements
    .filter(({ line, owner }) => owner !== null && line > own.line && line <= own.endLine)
    .map(({ line }) => line)
    .filter((line) => !ran.has(line));
  const listed = abbreviate([...new Set(unrun)].join(', '), 200);
  return listed ? [...lines, `Lines of ${own.name} that never ran: ${listed}`] : lines;
}

function ranking(
  run: Run,
  title: string,
  spots: readonly (HotLine | HotFunction)[] | null,
  by: 'seconds' | 'bytes',
): string[] {
  const total = sum((spots ?? []).map((spot) => spot[by] ?? 0));
  const rows = (spots ?? [])
    .slice(0, RANKED)
    .filter((spot) => (spot[by] ?? 0) > total / 200)
    .map((spot) => {
      const amount = (by === 'bytes' ? formatBytes : formatSeconds)(spot[by]!);
      const hits = 'hits' in spot && spot.hits !== null ? `, ran ${formatCount(spot.hits)}×` : '';
      const what = 'name' in spot ? spot.name : sourceLine(run, spot);
      return `  ${spot.file}:${spot.line} ${formatShare(spot[by]! / total)} (${amount}${hits}): ${abbreviate(what, 80)}`;
    });
  return rows.length > 0 ? [`${title}:`, ...rows] : [];
}

function sourceLine({ sources }: Run, { file, line }: HotLine): string {
  return sources.find((source) => source.file === file)?.text.split('\n', line)[line - 1] ?? '';
}

/** Quoted, so that what a program prints cannot pass for a part of the report. */
function printed(stream: string, text = '', most = OUTPUT_CHARS.call): string[] {
  if (text === '') return [];
  const part = text.length > most ? `, its first ${most} characters` : '';
  return [`The program's ${stream}${part}: ${JSON.stringify(text.slice(0, most))}`];
}
