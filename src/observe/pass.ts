import { statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Outcome, Output } from '../core/actual';
import { InputError, orNothing } from '../core/errors';
import type { PassLimits } from '../core/limits';
import { uniqueWord } from '../core/random';
import { realPath } from '../host/files';
import { cacheDir } from '../host/locations';
import { shellWord } from '../host/programs';
import { checkScratchFolder, withScratchFolder } from '../host/scratch';
import type { Language } from '../languages/language';
import type { Entry } from '../languages/project';
import type {
  CommonMessages,
  MessagesOf,
  Pass,
  PassRequest,
  ProbeRequest,
} from '../languages/protocol';
import type { Project } from '../languages/target';
import { CapturedStream } from './captured-stream';
import type { ChildMemory } from './child-memory';
import { readEvents } from './event-files';
import { Hider } from './hide-secrets';
import type { Following } from './memory-watch';
import { watchProbe, type Ending } from './probe-watch';
import { startTree } from './process-tree';
import type { Listeners, Sent } from './report-file';

const FOLLOWING: Partial<Record<Pass, Following>> = { memory: 'loosely', resident: 'closely' };

export interface PassSettings<P extends Pass> extends PassLimits {
  signal?: AbortSignal;
  on?: Listeners<CommonMessages> & Listeners<MessagesOf<P>>;
  /** Called as the pass starts, and then a few times a second. */
  onTick?: (soFar: PassSoFar<P>) => void;
}

/** A pass that is still running. */
export interface PassSoFar<P extends Pass> {
  sent: PassResult<P>['sent'];
  /** Imports and set-up are done. */
  begun: boolean;
  /** Since the call began, or else since the pass did. */
  seconds: number;
  /** Each thread's first events. It also brings `sent` up to date with them. */
  events: (most: number) => Map<number, Int32Array>;
}

/** What every pass gives. */
export interface AnyPassResult {
  sent: Sent<CommonMessages>;
  /** How the process ended, which may be after the call did. */
  ended: 'done' | 'timeout' | 'crashed';
  /** Foretrace stopped it, for its time or its memory. */
  stopped: boolean;
  /** The probe's word on the call; failing that, the timeout or crash. */
  outcome: Outcome | null;
  output: Output;
  /** Roughly how long the first call took with this probe attached. */
  callSeconds: number | null;
  /** The whole pass, with its start-up. */
  passSeconds: number;
  /** The most that its processes were seen to hold together. */
  highestBytes: number;
  /** In `memory` and `resident`: what was seen of the processes beside the call's own. */
  children: ChildMemory;
  /** By thread. */
  events: Map<number, Int32Array>;
}

export type PassResult<P extends Pass> = AnyPassResult & { sent: Sent<MessagesOf<P>> };

/** Why the language cannot run this pass, if it cannot. It continues "…, because". */
export function whyUnsupported({ name, passes }: Language, pass: Pass): string | undefined {
  return passes.includes(pass) ? undefined : `Foretrace has no ${pass} pass for ${name}`;
}

export function requirePass(language: Language, pass: Pass): void {
  const reason = whyUnsupported(language, pass);
  if (reason === undefined) return;
  const nextStep = `Its passes are ${language.passes.join(', ')}: use a command that needs only those.`;
  throw new InputError('unsupported', `${reason}.`, nextStep);
}

/**
 * Runs one pass in a process of its own, and leaves no process or file behind. Throws
 * `InputError` if the call could not begin, or if its files could not be written.
 */
export async function runPass<P extends Pass>(
  project: Project,
  request: PassRequest<P>,
  settings: NoInfer<PassSettings<P>>,
): Promise<PassResult<P>> {
  settings.signal?.throwIfAborted();
  requirePass(project.language, request.pass);
  // A probe that cannot write may die, or leave out part of its report, and cannot say so.
  return withScratchFolder((dir) =>
    runIn(dir, project, request, settings).finally(() => {
      if (!settings.signal?.aborted) checkScratchFolder(dir);
    }),
  );
}

async function runIn<P extends Pass>(
  dir: string,
  project: Project,
  { watch = false, once = false, harmless = false, variation = 0, ...wanted }: PassRequest<P>,
  settings: PassSettings<P>,
): Promise<PassResult<P>> {
  const { language, executable, stdin, environment, ...files } = project;
  const { variables, secrets } = environment;
  const hider = new Hider(secrets);
  const request: ProbeRequest<P> = {
    ...files,
    ...wanted,
    watch,
    once,
    harmless,
    variation,
    dir,
    cacheDir: cacheDir(language.id),
    stdin: stdin ?? '',
    marker: `<foretrace ${uniqueWord()}>`,
    timeoutSeconds: settings.timeoutSeconds,
  };
  const [requestFile, reportFile] = [
    path.join(dir, 'request.json'),
    path.join(dir, 'report.jsonl'),
  ];
  writeFileSync(requestFile, JSON.stringify(request));
  writeFileSync(reportFile, '');
  const { command, args, env } = language.probeCommand(executable, requestFile, request, {
    ...process.env,
    ...variables,
  });

  const startedAt = performance.now();
  const cwd = workingFolder(project, request.entry);
  const tree = startTree(command, args, { cwd, env: { ...variables, ...env } });
  const stdout = new CapturedStream(tree.child.stdout, request.marker);
  const stderr = new CapturedStream(tree.child.stderr, request.marker);
  // Loaded only now, so that the schemas load while the probe's runtime starts.
  const opening = import('./report-file').then(
    ({ ReportFile }) => new ReportFile(reportFile, request.pass, { ...settings.on }, hider),
  );
  const { report, ending, memory } = await watchProbe(
    tree,
    opening,
    {
      ...settings,
      onTick: ({ sent }, { readMessages, ...clock }) =>
        settings.onTick?.({
          sent,
          ...clock,
          events(most) {
            const events = readEvents(dir, most);
            readMessages();
            return events;
          },
        }),
    },
    FOLLOWING[request.pass],
  );

  const { sent } = report;
  const [failure] = sent.failed;
  const done = sent.done.length > 0 || sent.waiting.length > 0;
  if (failure) throw errorOf(failure, project);
  if (!done && sent.started.length === 0)
    throw neverBegan(project, ending, hider.text(stderr.tail()));

  const unfinished: Outcome =
    ending.limit === 'time'
      ? { kind: 'timeout', seconds: settings.timeoutSeconds }
      : { kind: 'crashed', message: `The process ${ending.how}.` };
  const [from, to] = stdout.markedAt;
  const printed = { stdout: stdout.text(), stderr: stderr.text(), cut: stdout.cut || stderr.cut };
  const output = hider.within(printed);
  sent.note.push(...hider.notes());
  return {
    sent,
    ended: done ? 'done' : unfinished.kind,
    stopped: !done && ending.limit !== undefined,
    outcome: sent.outcome.at(-1)?.outcome ?? (done ? null : unfinished),
    output,
    callSeconds: from === undefined || to === undefined ? null : (to - from) / 1000,
    highestBytes: memory.highest,
    passSeconds: (performance.now() - startedAt) / 1000,
    children: memory.children,
    events: readEvents(dir),
  };
}

export function workingFolder({ root }: Project, entry: Entry | null): string {
  if (entry?.kind !== 'script' || entry.cwd === undefined) return root;
  const folder = path.resolve(root, entry.cwd);
  if (orNothing(() => statSync(folder).isDirectory())) return realPath(folder);
  const problem = `The script is to run in ${folder}, and there is no such folder.`;
  throw new InputError('not-found', problem, 'Mend its "cwd", or leave that out.');
}

function errorOf(failure: CommonMessages['failed'], { file }: Project): InputError {
  const { code, problem, nextStep, prepare } = failure;
  if (prepare === undefined) return new InputError(code, problem, nextStep);
  const withFlag = `${nextStep} Add this to the command:\n--prepare ${shellWord(prepare)}`;
  return new InputError(code, problem, withFlag, { file, prepare });
}

function neverBegan(project: Project, { limit, how }: Ending, stderr: string): InputError {
  const name = path.basename(project.file);
  if (limit !== undefined) {
    return new InputError(
      'does-not-load',
      `Loading ${name} and running the set-up ${how}, so the call never began.`,
      limit === 'memory'
        ? 'Make the set-up smaller, or raise the limit (--max-memory MB).'
        : project.cells
          ? 'Give a slow cell the tag skip-execution, or raise the timeout.'
          : 'Guard any endless top-level code, or raise the timeout.',
    );
  }
  return new InputError(
    'missing-tool',
    `${project.executable} ${how} before the call began.${stderr ? `\n${stderr}\n` : ''}`,
    `Check that it is a working ${project.language.name} runtime, and that it can load ${name}.`,
  );
}
