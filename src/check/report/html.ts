import { abbreviate } from '../../core/format';
import type { Run } from '../../core/run';
import { htmlShell } from '../../document/html';
import { reportView, type ReportView, type ViewOptions } from './view';

export { reportView, type ViewOptions };

/** What a host posts to the page. `select` brings one prediction to the front. */
export type HostMessage =
  { type: 'view'; view: ReportView } | { type: 'select'; prediction: number };

/**
 * What the page posts to its host. `ready` comes on each load, and should be answered with the
 * latest view. `prediction` is an index into `run.predictions`.
 */
export type PageMessage =
  | { type: 'ready' }
  | { type: 'reveal'; file: string; line: number }
  | { type: 'select'; prediction: number }
  | { type: 'action'; id: string; prediction: number | null };

/** The report as one self-contained file, which is also the editor's webview. */
export function renderHtml(run: Run, options: ViewOptions = {}): string {
  const view = reportView(run, options);
  return htmlShell({ page: 'report', title: `${abbreviate(view.title, 80)} · Foretrace`, view });
}
