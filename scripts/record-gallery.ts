/**
 * Makes the lessons' recordings: `tsx scripts/record-gallery.ts [STEP…] [LESSON…]`.
 *
 *   --measure       runs each call again, and judges the recorded replies against that run
 *   --prompts DIR   writes each prompt to DIR/LESSON.txt, for a large chat model to answer
 *   --replies DIR   records DIR/LESSON.txt, unedited, as that model's reply to today's prompt
 *   --small         asks the small open model, which takes about three minutes a lesson on one core
 */
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { withAnswers } from '../src/check/asking';
import { addPredictions, check } from '../src/check/check';
import { RUN } from '../src/check/kind';
import { summaryLine } from '../src/check/report/summary';
import { galleryFile, lessons, recordedRun, recordingFile } from '../src/classroom/gallery';
import type { Lesson } from '../src/classroom/gallery';
import type { Run } from '../src/core/run';
import { writeWhole } from '../src/host/files';
import type { Asker } from '../src/predict/asker';
import { askersFor } from '../src/predict/models';
import { buildPrompt } from '../src/predict/prompt';
import { jsonText } from '../src/results/forms';
import { galleryModel } from './tools/model';

const LARGE_MODEL = 'a large chat model';
const SMALL_MODEL_OPTIONS = { maxTokens: 256, modelTimeoutSeconds: 1800, cache: false };

const nameOf = ({ file }: Lesson): string => path.parse(file).name;

async function measured(lesson: Lesson): Promise<Run> {
  const root = mkdtempSync(path.join(tmpdir(), 'foretrace-gallery-'));
  try {
    const file = path.join(root, lesson.file);
    cpSync(galleryFile(lesson.file), file);
    const run = await check({ file, root, call: lesson.call }, [], { explain: true });
    // The paths of the machine that recorded it mean nothing on another.
    const runtime = { ...run.runtime, executable: path.basename(run.runtime.executable) };
    return { ...run, runtime, target: { ...run.target, root: 'gallery' } };
  } finally {
    rmSync(root, { recursive: true });
  }
}

/** A reply is kept only while it is about the same code, call and question. */
function withEarlierReplies(run: Run, lesson: Lesson): Run {
  if (!existsSync(recordingFile(lesson))) return run;
  const earlier = recordedRun(lesson);
  const asked = ({ sources, target, question }: Run): unknown =>
    JSON.parse(JSON.stringify([sources.map(({ text }) => text), target, question]));
  if (isDeepStrictEqual(asked(earlier), asked(run))) return withAnswers(run, earlier.predictions);
  console.warn(`${lesson.file}: the question has changed, so the models must be asked again.`);
  return run;
}

/** In place of that model's earlier reply. The large model, whose reply is supplied, is first. */
async function withReplyOf(asker: Asker, run: Run): Promise<Run> {
  const [reply] = (await addPredictions({ ...run, predictions: [] }, [asker])).predictions;
  if (reply!.errorKind === 'endpoint') throw new Error(reply!.error!);
  const others = run.predictions.filter(({ model }) => model !== asker.model);
  const predictions = asker.origin === 'supplied' ? [reply!, ...others] : [...others, reply!];
  return { ...run, predictions };
}

async function main(): Promise<void> {
  const [flag, folder] = [{ type: 'boolean' }, { type: 'string' }] as const;
  const { values: steps, positionals: names } = parseArgs({
    options: { measure: flag, prompts: folder, replies: folder, small: flag },
    allowPositionals: true,
  });
  const chosen = names.map((name) => {
    const lesson = lessons().find((one) => nameOf(one) === name);
    if (lesson) return lesson;
    throw new Error(`There is no lesson ${name}. Use ${lessons().map(nameOf).join(', ')}.`);
  });
  const small = steps.small ? [`local:${await galleryModel()}`] : [];
  const askers = await askersFor(small, SMALL_MODEL_OPTIONS);
  for (const lesson of chosen.length > 0 ? chosen : lessons()) {
    let run = steps.measure
      ? withEarlierReplies(await measured(lesson), lesson)
      : recordedRun(lesson);
    const [prompt, name] = [buildPrompt(run, 'direct').text, `${nameOf(lesson)}.txt`];
    if (steps.prompts) writeWhole(path.join(steps.prompts, name), prompt);
    if (steps.replies) {
      const reply = readFileSync(path.join(steps.replies, name), 'utf8');
      run = await withReplyOf({ origin: 'supplied', model: LARGE_MODEL, reply, prompt }, run);
    }
    for (const asker of askers) run = await withReplyOf(asker, run);
    writeWhole(recordingFile(lesson), jsonText(RUN, run));
    console.log(`${lesson.file}: ${summaryLine(run)}`);
  }
}

void main();
