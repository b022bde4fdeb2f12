import { lessons, recordedRun, type Lesson } from './gallery';
import { htmlShell } from '../document/html';

export interface GalleryView {
  lessons: (Lesson & { text: string })[];
}

export const GALLERY_ACTIONS = ['try', 'run', 'recorded'] as const;

/** What the page posts. `lesson` is an index into `lessons()`. */
export interface GalleryMessage {
  type: (typeof GALLERY_ACTIONS)[number];
  lesson: number;
}

export function galleryHtml(): string {
  const view: GalleryView = {
    lessons: lessons().map((lesson) => ({ ...lesson, text: recordedRun(lesson).sources[0]!.text })),
  };
  return htmlShell({ page: 'gallery', title: 'Lessons · Foretrace', view });
}
