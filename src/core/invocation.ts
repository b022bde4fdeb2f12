/** How a user starts the code: the fields that flags, saved calls, the editor and the API share. */
import * as z from 'zod';
import { isScript } from './script';

/** How the project is loaded, whatever the way into it. */
export const Loading = z
  .object({
    /** Code that runs before the file is imported. */
    prepare: z.string(),
    /** The project's root, in place of the one that would be found. */
    root: z.string(),
    /** A file of variables for the program, in place of its language's usual one. */
    envFile: z.string(),
  })
  .partial();
export type Loading = z.infer<typeof Loading>;

export const Invocation = z
  .object({
    ...Loading.shape,
    call: z.string(),
    setup: z.string(),
    test: z.string(),
    stdin: z.string(),
    /** The whole file is the main program, with `args` on its command line. */
    script: z.boolean(),
    args: z.array(z.string()),
    /** The folder that a script runs in, from the project's root. By default, the root. */
    cwd: z.string(),
    /** In a notebook, the last code cell to run, from 1. With no call, that cell is the script. */
    cell: z.int().min(1),
  })
  .partial();
export type Invocation = z.infer<typeof Invocation>;

type Fields = { [Field in keyof Invocation]?: Invocation[Field] | null };
/** Anything but a run's target, which must go through `invocationOfRun`. */
type Holder = Fields & { rootGiven?: never };

const FIELDS = Invocation.keyof().options;

/** Those of its fields that say something. A saved call may hold others, which must not reach a run. */
export function invocationIn(holder: Holder): Invocation {
  const given = FIELDS.map((field) => [field, holder[field]] as const);
  return Object.fromEntries(
    given.filter(([, value]) => (Array.isArray(value) ? value.length : value)),
  );
}

/** Every run has a root, but it was a part of the invocation only if it was given. */
export const invocationOfRun = ({
  rootGiven,
  ...target
}: Fields & { rootGiven?: boolean }): Invocation =>
  invocationIn(rootGiven ? target : { ...target, root: null });

export function loadingIn(holder: Holder): Loading {
  const { prepare, root, envFile } = invocationIn(holder);
  return invocationIn({ prepare, root, envFile });
}

/** With each of its paths changed, as from relative to absolute. */
export const withPaths = <Given extends Loading>(
  given: Given,
  change: (path: string) => string,
): Given => ({
  ...given,
  ...(given.root && { root: change(given.root) }),
  ...(given.envFile && { envFile: change(given.envFile) }),
});

/** For a user who must agree to it before it runs. */
export const loadingText = ({ prepare, root, envFile }: Loading): string =>
  [root && `Root: ${root}`, envFile && `Variables from: ${envFile}`, prepare]
    .filter(Boolean)
    .join('\n');

const textOf = (holder: Holder): string =>
  JSON.stringify(invocationIn(holder), (field, value: unknown) =>
    field in Invocation.shape && typeof value === 'string' ? value.trim() || undefined : value,
  );

export const isSameInvocation = (a: Holder, b: Holder): boolean => textOf(a) === textOf(b);

/** False for a run that was recorded in a debug session. */
export const hasEntry = (holder: Fields): boolean =>
  Boolean(holder.call || holder.test || isScript(holder));
