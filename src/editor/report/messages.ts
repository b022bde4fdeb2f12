import * as z from 'zod';
import type { Run } from '../../core/run';
import type { PageMessage, ViewOptions } from '../../check/report/html';
import { shortCall } from '../../check/report/call';
import type { EditorContext } from '../context';
import type { Shown } from '../current-run';

export const ReportMessage: z.ZodType<PageMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('reveal'), file: z.string(), line: z.int().min(1) }),
  z.object({ type: z.literal('select'), prediction: z.int() }),
  z.object({ type: z.literal('action'), id: z.string(), prediction: z.int().nullable() }),
]);

export const reportTitle = (run: Run): string => `Report: ${shortCall(run.target, 32)}`;

export function viewOptions(context: EditorContext, shown: Shown): Required<ViewOptions> {
  const actions = context.actions.at('report', shown);
  return {
    actions: actions.map(({ title, command, needs }) => ({ id: command, label: title, needs })),
    status: shown.waiting.length > 0 ? `Waiting for ${shown.waiting.join(', ')}…` : null,
  };
}
