/** A study for the terminal, as Markdown and as one HTML file. */
import { runsOf, type Study } from '../study';
import { abbreviate } from '../../core/format';
import { htmlShell } from '../../document/html';
import {
  codeSpan,
  escapeMarkdown,
  markdownBlocks,
  markdownTable,
} from '../../document/markdown-text';
import { table } from '../../document/terminal-table';
import {
  heading,
  line,
  paint,
  toText,
  wrap,
  type TerminalOptions,
} from '../../document/terminal-text';
import { reportView } from '../../check/report/view';
import { cliffView } from './cliff-view';
import { shakeView } from './shake-view';
import type { StudyPageView, StudyView } from './types';

export const studyView = (study: Study): StudyView =>
  study.kind === 'cliff' ? cliffView(study) : shakeView(study);

export function studyTerminal(study: Study, { colour, width }: TerminalOptions): string {
  const { title, call, notes, models } = studyView(study);
  const lines = [
    ...wrap(line(paint(`${title}: `, 'bold'), paint(call, 'code')), width),
    ...notes.flatMap((note) => wrap(paint(note, 'dim'), width)),
    ...models.flatMap(({ label, finding, tables }) => [
      [],
      heading(label, width),
      ...wrap(paint(finding), width),
      ...tables.flatMap(({ caption, header, right, rows }, at) => [
        [],
        ...(at > 0 ? wrap(paint(caption, 'dim'), width) : []),
        ...table(
          rows.map((row) => row.map(({ text, tone }) => paint(text, tone))),
          { width, header, right },
        ),
      ]),
    ]),
  ];
  return toText(lines, colour);
}

export function studyMarkdown(study: Study): string {
  const { title, call, notes, models } = studyView(study);
  const sections = models.flatMap(({ label, finding, tables }) => [
    `## ${escapeMarkdown(label)}`,
    escapeMarkdown(finding),
    ...tables.flatMap(({ caption, header, right, rows }) => [
      `${escapeMarkdown(caption)}:`,
      markdownTable(
        header.map(escapeMarkdown),
        rows.map((row) =>
          row.map(({ text, code }) => (code ? codeSpan(text) : escapeMarkdown(text))),
        ),
        right,
      ),
    ]),
  ]);
  return `${markdownBlocks(`# ${title}: ${codeSpan(call)}`, ...notes.map(escapeMarkdown), ...sections)}\n`;
}

export function studyHtml(study: Study): string {
  const view: StudyPageView = {
    ...studyView(study),
    reports: runsOf(study).map((run) => reportView(run)),
  };
  return htmlShell({
    page: 'study',
    title: `${view.title}: ${abbreviate(view.call, 60)} · Foretrace`,
    view,
  });
}
