import { recordOf } from '../core/lists';
import { printable } from '../core/printable';
import { MEASUREMENTS, NOT_ASKED } from '../core/vocabulary';
import { writeWhole } from '../host/files';
import { buildPrompt, type PromptStyle } from '../predict/prompt';
import { check } from '../api';
import { CALL_CHOSEN } from '../check/offers/found';
import { checkOptionsOf, targetSpecOf } from './check-call';
import type { CallFlags, MeasureFlags } from './flags';
import { say, withProgress } from './progress';

export interface PromptFlags extends CallFlags, MeasureFlags {
  prompt: PromptStyle;
  json?: boolean;
  out?: string;
}

/** Runs the call once, because its trace settles what is asked. Nothing of the result is shown. */
export async function printPrompt(file: string, flags: PromptFlags): Promise<void> {
  const spec = await targetSpecOf(file, flags);
  const wanted = flags.only ?? MEASUREMENTS;
  const only = wanted.includes('trace') ? (['trace'] as const) : wanted;
  const traced = await withProgress((onProgress) =>
    check(spec, { ...checkOptionsOf(flags), only, onProgress }),
  );
  // The reply is scored by a later run, which measures all that is wanted.
  const leftOut = MEASUREMENTS.filter((figure) => !wanted.includes(figure));
  const run = {
    ...traced,
    actual: { ...traced.actual, notMeasured: recordOf(leftOut, NOT_ASKED) },
  };
  const { text, style, warnings } = buildPrompt(run, flags.prompt);
  if (flags.json) process.stdout.write(`${JSON.stringify({ prompt: text, style, warnings })}\n`);
  if (flags.out !== undefined) {
    writeWhole(flags.out, `${text}\n`);
    say(`Saved ${flags.out}`);
  } else if (!flags.json) {
    process.stdout.write(`${process.stdout.isTTY ? printable(text) : text}\n`);
  }
  for (const note of run.notes) if (note.code === CALL_CHOSEN) say(note.text);
  for (const warning of warnings) say(`warning: ${warning}`);
  say(
    'To score the reply, run `foretrace check` with the same call and --prediction FILE (- to paste it).',
  );
}
