import { renderHtml } from '../../check/report/html';
import { renderMarkdown } from '../../check/report/markdown';
import { runText } from '../../check/run-file';
import type { EditorContext } from '../context';
import { asMarkdown, asPage, fileStem, saveAs } from '../save-as';

export function exportRun({ current }: EditorContext): Promise<void> {
  const { run } = current.finished();
  return saveAs(
    'Save the run, with its source, as .ftrace, .html or .md',
    `${fileStem(run)}.ftrace`,
    [
      { label: 'Saved run', extension: '.ftrace', render: () => runText(run) },
      asPage(() => renderHtml(run)),
      asMarkdown(() => renderMarkdown(run)),
    ],
  );
}
