import * as vscode from 'vscode';
import {
  galleryFile,
  galleryHtml,
  GalleryMessage,
  lessons,
  recordedRun,
} from '../../classroom/gallery';

import type { EditorContext } from '../context';
import { GALLERY, moveAside, openPage } from '../page';
import { editableCopy } from '../storage';

let page: vscode.WebviewPanel | undefined;

export function openGallery(context: EditorContext): void {
  page?.reveal();
  page ??= openPage(context, {
    id: GALLERY,
    title: 'Foretrace Lessons',
    html: galleryHtml(),
    focus: true,
    onMessage: (posted) => openLesson(context, posted),
    onClose: () => (page = undefined),
  });
}

async function openLesson(context: EditorContext, posted: unknown): Promise<void> {
  const message = GalleryMessage.safeParse(posted).data;
  const lesson = message && lessons()[message.lesson];
  if (!lesson) return;
  const run = recordedRun(lesson);
  if (message.type === 'recorded') {
    const { model } = message;
    await context.current.showImported(model ? run : { ...run, predictions: [] }, model);
    return moveAside(page);
  }
  const uri = editableCopy(context.extension, galleryFile(lesson.file));
  const subject = [uri, run.target.function, { call: lesson.call }];
  if (message.type === 'try')
    return vscode.commands.executeCommand('foretrace.predictYourself', ...subject);
  await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.One });
  await moveAside(page);
  await vscode.commands.executeCommand('foretrace.predictAndRun', ...subject);
}
