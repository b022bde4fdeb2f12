import type { Run } from '../../core/run';
import { renderPresentation } from '../../classroom/present';
import { asPage, fileStem, saveAs } from '../save-as';

export function savePresentation(run: Run): Promise<void> {
  // First, so that a run with nothing to present is refused before the dialog.
  const html = renderPresentation(run);
  const title = 'Save one page for a class. It holds the source that ran.';
  return saveAs(title, `${fileStem(run)}.class.html`, [asPage(() => html)]);
}
