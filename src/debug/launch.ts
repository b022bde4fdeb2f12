import path from 'node:path';
import * as z from 'zod';
import { InputError } from '../core/errors';
import { Invocation, Loading, loadingIn } from '../core/invocation';
import { bytesOfMegabytes, LIMITS } from '../core/limits';
import type { Run } from '../core/run';
import { isScript } from '../core/script';
import { readUserText } from '../host/files';
import { projectOptionsIn, type ProjectOptions, type TargetSpec } from '../languages/target';
import { suppliedAsker, type Asker } from '../predict/asker';
import { addPredictions, type CheckOptions } from '../check/check';
import { checkAndRecord } from '../check/record';
import { readRun } from '../check/run-file';
import { locateOnDisk } from './sources';

/** A run that is ready to replay. */
export interface Launched {
  run: Run;
  /** Whose prediction to follow. By default the first that has a trace. */
  model?: string;
  /** For each source, a path or URI at which the client finds that very text, if there is one. */
  locations: (string | undefined)[];
  /** It stops on the first divergence, if there is one, in place of running to a breakpoint. */
  atDivergence?: boolean;
  /** Or at the visit of the checkpoint with this index in the question. */
  atCheckpoint?: number;
}

const text = z.string().optional();
const Attributes = z.object({
  program: text,
  call: text,
  setup: text,
  script: z.boolean().optional(),
  args: z.array(z.string()).optional(),
  cwd: text,
  cell: Invocation.shape.cell,
  stdin: text,
  function: text,
  ...Loading.shape,
  realDatabase: z.boolean().optional(),
  prediction: text,
  run: text,
  maxMemoryMB: z.number().positive().optional(),
  stopOnEntry: z.boolean().optional(),
});
export type Attributes = z.infer<typeof Attributes>;

export type Launch = { run: string } | { program: string; entry: Omit<TargetSpec, 'file'> };

export function readAttributes(given: unknown): Attributes {
  const parsed = Attributes.safeParse(given ?? {});
  if (parsed.success) return parsed.data;
  const { path: where, message } = parsed.error.issues[0]!;
  throw new InputError(
    'bad-option',
    `The launch attribute "${where.join('.')}" cannot be used (${message}).`,
    'Mend it in the launch configuration.',
  );
}

export function launchOf(attributes: Attributes): Launch {
  const { program, call, setup, args, cwd, cell, stdin, run } = attributes;
  const script = isScript(attributes);
  if (run && !program && !call && !script) return { run };
  if (program && !call !== !script && !run)
    return {
      program,
      entry: { call, setup, script, args, cwd, cell, stdin, function: attributes.function },
    };
  throw new InputError(
    'bad-option',
    run
      ? 'The launch configuration names both a call and a saved run.'
      : call && script
        ? 'The launch configuration names both a call and a script.'
        : 'There is nothing to replay.',
    'Give "program" and "call", or "program" and "script", or else "run".',
  );
}

/** The reply that the `prediction` attribute names, if it names one. */
export function askersIn({ prediction }: Attributes): Asker[] {
  if (!prediction) return [];
  const reply = readUserText(prediction, 'reply', LIMITS.replyBytes);
  return [suppliedAsker(reply, path.basename(prediction))];
}

/** The limits that the attributes set, to lay over the usual ones. */
export const limitsIn = ({ maxMemoryMB }: Attributes): Pick<CheckOptions, 'maxMemoryBytes'> =>
  maxMemoryMB ? { maxMemoryBytes: bytesOfMegabytes(maxMemoryMB) } : {};

/** What the attributes say of the project, to lay over the usual choices. */
export const projectIn = ({ realDatabase, ...attributes }: Attributes): Partial<TargetSpec> => ({
  ...loadingIn(attributes),
  ...(realDatabase !== undefined && { realDatabase }),
});

/** Traces a call and records its variables. Nothing else is measured. */
export function recordCall(
  spec: TargetSpec,
  askers: readonly Asker[],
  options: CheckOptions,
): Promise<Run> {
  const explain = askers.length > 0;
  return checkAndRecord(spec, askers, { ...options, only: ['trace'], explain });
}

/** Opens a saved run, with the reply that the attributes name. It runs nothing. */
export async function openSaved(
  file: string,
  attributes: Attributes,
): Promise<Pick<Launched, 'run' | 'model'>> {
  const askers = askersIn(attributes);
  return { run: await addPredictions(readRun(file), askers), model: askers[0]?.model };
}

/** A launch outside the editor. */
export async function launchFromDisk(
  attributes: Attributes,
  options: CheckOptions & ProjectOptions,
): Promise<Launched> {
  const launch = launchOf(attributes);
  if ('run' in launch) {
    const saved = await openSaved(launch.run, attributes);
    const roots = [saved.run.target.root, path.dirname(path.resolve(launch.run))];
    return { ...saved, locations: await locateOnDisk(saved.run, roots) };
  }
  const { program, entry } = launch;
  const spec = { file: program, ...entry, ...projectOptionsIn(options), ...projectIn(attributes) };
  const run = await recordCall(spec, askersIn(attributes), {
    ...options,
    ...limitsIn(attributes),
  });
  // Under the name that the client knows it by, which may go through a link.
  const [, ...others] = await locateOnDisk(run, [run.target.root]);
  return { run, locations: [run.target.cells ? undefined : path.resolve(program), ...others] };
}
