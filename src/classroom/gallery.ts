import { readFileSync } from 'node:fs';
import * as z from 'zod';
import type { Run } from '../core/run';
import { shippedFile } from '../host/locations';
import { readRun } from '../check/run-file';

const Lesson = z.object({
  file: z.string(),
  title: z.string(),
  call: z.string(),
  teaches: z.string(),
});
export type Lesson = z.infer<typeof Lesson>;

export const galleryFile = (name: string): string => shippedFile(`media/gallery/${name}`);

export function lessons(): Lesson[] {
  return z.array(Lesson).parse(JSON.parse(readFileSync(galleryFile('lessons.json'), 'utf8')));
}

export const recordingFile = ({ file }: Lesson): string =>
  galleryFile(file.replace(/\.\w+$/, '.ftrace'));

/** The lesson's call as it once ran, with no prediction. */
export const recordedRun = (lesson: Lesson): Run => readRun(recordingFile(lesson));
