/** How a user starts the code: the fields that flags, saved calls, the editor and the API share. */
import * as z from 'zod';

export const Invocation = z
  .object({
    call: z.string(),
    setup: z.string(),
    test: z.string(),
    stdin: z.string(),
    /** The whole file is the main program, with `args` on its command line. */
    script: z.boolean(),
    args: z.array(z.string()),
    /** The folder that a script runs in, from the project's root. By default, the root. */
    cwd: z.string(),
  })
  .partial();
export type Invocation = z.infer<typeof Invocation>;

/** An invocation, or a run's target. */
type Holder = { [Field in keyof Invocation]?: Invocation[Field] | null };

const FIELDS = Invocation.keyof().options;

/** Those of its fields that say something. A saved call may hold others, which must not reach a run. */
export function invocationIn(holder: Holder): Invocation {
  const given = FIELDS.map((field) => [field, holder[field]] as const);
  return Object.fromEntries(
    given.filter(([, value]) => (Array.isArray(value) ? value.length : value)),
  );
}

const textOf = (holder: Holder): string =>
  JSON.stringify(invocationIn(holder), (field, value: unknown) =>
    field in Invocation.shape && typeof value === 'string' ? value.trim() || undefined : value,
  );

export const isSameInvocation = (a: Holder, b: Holder): boolean => textOf(a) === textOf(b);

/** False for a run that was recorded in a debug session. */
export const hasEntry = ({ call, test, script }: Holder): boolean =>
  Boolean(call || test || script);
