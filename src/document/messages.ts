/** What a document's page and the editor say to each other. */
import * as z from 'zod';
import type { Doc } from './blocks';

/** `view` replaces the document, and `select` brings a tab to the front. */
export type HostMessage = { type: 'view'; view: Doc } | { type: 'select'; tab: number };

/** `ready` comes on each load. An action's `tab` is the one in front, if there are any. */
export const PageMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ready') }),
  z.object({ type: z.literal('reveal'), file: z.string(), line: z.int().min(1) }),
  z.object({ type: z.literal('select'), tab: z.int() }),
  z.object({
    type: z.literal('action'),
    id: z.string(),
    tab: z.int().nullable(),
    /** Which of several things it is for, such as a checkpoint. */
    item: z.int().optional(),
  }),
]);
export type PageMessage = z.infer<typeof PageMessage>;

/** A run's report also tells its width, in pixels, whenever that changes. */
export const WidthMessage = z.object({ type: z.literal('width'), pixels: z.number().positive() });
export type WidthMessage = z.infer<typeof WidthMessage>;
