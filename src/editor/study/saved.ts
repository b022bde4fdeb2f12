import path from 'node:path';
import * as vscode from 'vscode';
import { runsOf, STUDY_EXTENSION, type Study } from '../../study/study';
import { readStudy } from '../../study/study-file';
import { InputError } from '../../core/errors';
import { writeWhole } from '../../host/files';
import { studyHtml, studyMarkdown } from '../../study/report/render';
import type { EditorContext } from '../context';
import { beside, errorPage, PAGE_OPTIONS } from '../page';
import { asMarkdown, asPage, fileStem, saveAs } from '../save-as';
import { workspaceStorage } from '../storage';

const VIEW_TYPE = 'foretrace.study';

/** The answers were paid for, so a study is on disk, outside the project, before it is shown. */
export async function keepAndOpen({ extension }: EditorContext, study: Study): Promise<void> {
  const run = runsOf(study)[0]!;
  const file = path.join(
    workspaceStorage(extension, 'studies'),
    run.id,
    `${study.kind}-${fileStem(run)}${STUDY_EXTENSION}`,
  );
  writeWhole(file, JSON.stringify(study));
  await vscode.commands.executeCommand(
    'vscode.openWith',
    vscode.Uri.file(file),
    VIEW_TYPE,
    beside(),
  );
}

/** It only reads: nothing in the file is run. */
export function drawStudy(uri: vscode.Uri, { webview }: vscode.WebviewPanel): void {
  try {
    const html = studyHtml(readStudy(uri.fsPath));
    webview.options = PAGE_OPTIONS;
    webview.html = html;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    webview.html = errorPage('This study cannot be opened', error);
  }
}

export async function saveStudyAs(): Promise<void> {
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (!(input instanceof vscode.TabInputCustom) || input.viewType !== VIEW_TYPE) {
    throw new InputError(
      'not-ready',
      'No study is in front.',
      'Use Find the Cliff or Shake It, or open an .ftstudy file.',
    );
  }
  const study = readStudy(input.uri.fsPath);
  await saveAs(
    'Save the study, whole, as .ftstudy, .html or .md',
    path.basename(input.uri.fsPath),
    [
      { label: 'Saved study', extension: STUDY_EXTENSION, render: () => JSON.stringify(study) },
      asPage(() => studyHtml(study)),
      asMarkdown(() => studyMarkdown(study)),
    ],
  );
}
