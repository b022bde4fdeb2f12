import * as z from 'zod';

/**
 * The `extract` pass runs the request's test, and may run the rest of that test's file. It sends
 * each of these in a `result` message. Files are relative to the root.
 */
export const Extracted = z.discriminatedUnion('kind', [
  /**
   * A call that a test made, written so that it can be made again on its own. A call that may
   * have touched the world, or a stand-in for it, is never sent so: it needs its test around it.
   */
  z.object({
    kind: z.literal('call'),
    file: z.string(),
    function: z.string(),
    call: z.string(),
    setup: z.string(),
  }),
  /** A test entered this function. */
  z.object({
    kind: z.literal('reached'),
    file: z.string(),
    function: z.string(),
    test: z.string(),
  }),
  z.object({ kind: z.literal('test'), test: z.string(), seconds: z.number(), passed: z.boolean() }),
  /** This process takes on all the tests of the file. */
  z.object({ kind: z.literal('whole-file') }),
]);
export type Extracted = z.infer<typeof Extracted>;
