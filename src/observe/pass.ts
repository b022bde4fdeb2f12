import { writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Note, Outcome, Output } from '../core/actual';
import { InputError } from '../core/errors';
import { uniqueWord } from '../core/random';
import { cacheDir } from '../host/locations';
import { checkScratchFolder, withScratchFolder } from '../host/scratch';
import type { MessageOf, ProbeMessage, ProbeRequest } from '../languages/protocol';
import type { Target } from '../languages/target';
import { CapturedStream } from './captured-stream';
import { readEvents } from './event-files';
import { watchProbe, type Ending, type WatchOptions } from './probe-watch';
import { startTree } from './process-tree';

export interface PassOptions
  extends WatchOptions, Partial<Pick<ProbeRequest, 'watch' | 'once' | 'variation'>> {
  pass: string;
  options?: unknown;
}

export interface PassResult {
  messages: ProbeMessage[];
  /** How the process ended, which may be after the call did. */
  ended: 'done' | 'timeout' | 'crashed';
  /** Foretrace stopped it, for its time or its memory. */
  stopped: boolean;
  /** The probe's word on the call; failing that, the timeout or crash. */
  outcome: Outcome | null;
  output: Output;
  notes: Note[];
  /** Roughly how long the first call took with this probe attached. */
  callSeconds: number | null;
  /** The whole pass, with its start-up. */
  passSeconds: number;
  /** In `memory`: how far the call's child processes grew together, if any was seen. */
  childBytes: number | null;
  /** By thread. */
  events: Map<number, Int32Array>;
}

export function messagesOf<Type extends ProbeMessage['type']>(
  result: Pick<PassResult, 'messages'>,
  type: Type,
): MessageOf<Type>[] {
  return result.messages.filter((message): message is MessageOf<Type> => message.type === type);
}

export function lastMessage<Type extends ProbeMessage['type']>(
  result: Pick<PassResult, 'messages'>,
  type: Type,
): MessageOf<Type> | undefined {
  return messagesOf(result, type).at(-1);
}

/**
 * Runs one pass in a process of its own, and leaves no process or file behind. Throws
 * `InputError` if the call could not begin, or if its files could not be written.
 */
export async function runPass(target: Target, options: PassOptions): Promise<PassResult> {
  options.signal?.throwIfAborted();
  // A probe that cannot write may die, or leave out part of its report, and cannot say so.
  return withScratchFolder((dir) =>
    runIn(dir, target, options).finally(() => {
      if (!options.signal?.aborted) checkScratchFolder(dir);
    }),
  );
}

async function runIn(dir: string, target: Target, options: PassOptions): Promise<PassResult> {
  const { language, executable, stdin, ...call } = target;
  const request: ProbeRequest = {
    ...call,
    pass: options.pass,
    options: options.options ?? {},
    dir,
    cacheDir: cacheDir(language.id),
    stdin: stdin ?? '',
    marker: `<foretrace ${uniqueWord()}>`,
    timeoutSeconds: options.timeoutSeconds,
    watch: options.watch ?? false,
    once: options.once ?? false,
    variation: options.variation ?? 0,
  };
  const requestFile = path.join(dir, 'request.json');
  writeFileSync(requestFile, JSON.stringify(request));
  writeFileSync(path.join(dir, 'report.jsonl'), '');
  const { command, args, env } = language.probeCommand(executable, requestFile, request);

  const startedAt = performance.now();
  const tree = startTree(command, args, { cwd: target.root, env });
  const stdout = new CapturedStream(tree.child.stdout, request.marker);
  const stderr = new CapturedStream(tree.child.stderr, request.marker);
  const { messages, ending, memory } = await watchProbe(
    tree,
    path.join(dir, 'report.jsonl'),
    options,
    options.pass === 'memory',
  );

  const failure = lastMessage({ messages }, 'failed');
  if (failure) throw new InputError('does-not-load', failure.problem, failure.nextStep);
  const began = messages.some(({ type }) => type === 'started' || type === 'done');
  if (!began) throw neverBegan(target, ending, stderr.tail());

  const ended = lastMessage({ messages }, 'done')
    ? 'done'
    : ending.limit === 'time'
      ? 'timeout'
      : 'crashed';
  const fallback: Record<typeof ended, Outcome | null> = {
    done: null,
    timeout: { kind: 'timeout', seconds: options.timeoutSeconds },
    crashed: { kind: 'crashed', message: `The process ${ending.how}.` },
  };
  const [from, to] = stdout.markedAt;
  return {
    messages,
    ended,
    stopped: ended !== 'done' && ending.limit !== undefined,
    outcome: lastMessage({ messages }, 'outcome')?.outcome ?? fallback[ended],
    output: { stdout: stdout.text(), stderr: stderr.text(), cut: stdout.cut || stderr.cut },
    notes: messagesOf({ messages }, 'note').map(({ code, text }) => ({ code, text })),
    callSeconds: from === undefined || to === undefined ? null : (to - from) / 1000,
    passSeconds: (performance.now() - startedAt) / 1000,
    childBytes: memory.growthBeside(lastMessage({ messages }, 'memory')?.pid ?? tree.child.pid!),
    events: readEvents(dir),
  };
}

function neverBegan(target: Target, ending: Ending, stderr: string): InputError {
  const name = path.basename(target.file);
  const said = stderr ? `\n${stderr}\n` : '';
  if (ending.limit === 'memory') {
    return new InputError(
      'does-not-load',
      `Loading ${name} and running the set-up ${ending.how}, so the call never began.`,
      'Make the set-up smaller, or raise the limit (--max-memory MB).',
    );
  }
  return ending.limit === 'time'
    ? new InputError(
        'does-not-load',
        `Loading ${name} and running the set-up ${ending.how}, so the call never began.`,
        'Guard any endless top-level code, or raise the timeout.',
      )
    : new InputError(
        'missing-tool',
        `${target.executable} ${ending.how} before the call began.${said}`,
        `Check that it is a working ${target.language.name} runtime, and that it can load ${name}.`,
      );
}
