import type { Run } from '../../core/run';
import type { ViewOptions } from '../../check/report/view';
import { shortCall } from '../../check/report/call';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';

export const reportTitle = (run: Run): string => `Report: ${shortCall(run.target, 32)}`;

export function viewOptions(context: EditorContext, shown: Shown): Required<ViewOptions> {
  const actions = context.actions.at('report', shown);
  return {
    actions: actions.map(({ title, command, needs }) => ({ id: command, label: title, needs })),
    status: shown.waiting.length > 0 ? `Waiting for ${shown.waiting.join(', ')}…` : null,
  };
}
