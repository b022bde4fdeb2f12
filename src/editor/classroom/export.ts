import { RUN } from '../../check/kind';
import type { Run } from '../../core/run';
import { renderPresentation } from '../../classroom/present';
import { saveAs } from '../save-as';

export function savePresentation(run: Run): Promise<void> {
  // First, so that a run with nothing to present is refused before the dialog.
  const html = renderPresentation(run);
  const title = 'Save one page for a class. It holds the source that ran.';
  const page = { label: 'Web page', extension: '.html', render: () => html };
  return saveAs(title, `${RUN.stem(run)}.class.html`, [page], run);
}
