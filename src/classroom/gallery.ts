import { readFileSync } from 'node:fs';
import * as z from 'zod';
import type { Run } from '../core/run';
import { shippedFile } from '../host/locations';
import { readRun } from '../check/run-file';
import { htmlShell } from '../document/html';
import { repliesView, type RepliesView } from './recorded-replies';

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

/** The lesson's call as it once ran, with the replies that real models gave. */
export const recordedRun = (lesson: Lesson): Run => readRun(recordingFile(lesson));

export type GalleryView = (Lesson & RepliesView & { text: string })[];

/** What the page posts. `lesson` is an index into `lessons()`. */
export const GalleryMessage = z.object({
  type: z.enum(['try', 'run', 'recorded']),
  lesson: z.number(),
  /** With `recorded`: whose reply to lay over the code. */
  model: z.string().optional(),
});
export type GalleryMessage = z.infer<typeof GalleryMessage>;

export function galleryHtml(): string {
  const view: GalleryView = lessons().map((lesson) => {
    const run = recordedRun(lesson);
    return { ...lesson, ...repliesView(run), text: run.sources[0]!.text };
  });
  return htmlShell({ page: 'gallery', title: 'Lessons · Foretrace', view });
}
