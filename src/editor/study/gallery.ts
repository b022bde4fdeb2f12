import * as vscode from 'vscode';
import * as z from 'zod';
import { galleryFile, lessons, recordedRun } from '../../classroom/gallery';
import { GALLERY_ACTIONS, galleryHtml } from '../../classroom/gallery-html';
import type { EditorContext } from '../context';
import { GALLERY, Page } from '../page';
import { editableCopy } from '../storage';

const Message = z.object({ type: z.enum(GALLERY_ACTIONS), lesson: z.number() });

let page: Page | undefined;

export function openGallery(context: EditorContext): void {
  page ??= new Page(context, {
    id: GALLERY,
    onMessage: (posted) => openLesson(context, posted),
  });
  page.show('Foretrace Lessons', galleryHtml(), { focus: true });
}

async function openLesson(context: EditorContext, posted: unknown): Promise<void> {
  const message = Message.safeParse(posted).data;
  const lesson = message && lessons()[message.lesson];
  if (!lesson) return;
  const run = recordedRun(lesson);
  if (message.type === 'recorded') {
    await context.current.show(run, { imported: true, save: false, report: false });
    return page?.moveAside();
  }
  const uri = editableCopy(context.extension, galleryFile(lesson.file));
  const subject = [uri, run.target.function, { call: lesson.call }];
  if (message.type === 'try')
    return vscode.commands.executeCommand('foretrace.predictYourself', ...subject);
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One });
  await page?.moveAside();
  await vscode.commands.executeCommand('foretrace.predictAndRun', ...subject);
}
