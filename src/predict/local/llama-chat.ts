import { fork, type ChildProcess } from 'node:child_process';
import { statSync } from 'node:fs';
import pLimit from 'p-limit';
import { DEFAULTS } from '../../core/limits';
import { shippedFile } from '../../host/locations';
import { ChatError, collectReply, type Chat, type ChatMessage } from '../chat';
import type { AskContext, ReplyEnd, ReplySink } from '../chat';
import type { Sampling } from '../sampling';

export interface LlamaChatOptions extends Sampling {
  /** The runtime's main file. */
  runtime: string;
  /** A GGUF file. */
  file: string;
  label: string;
  timeoutSeconds?: number;
}

export interface Job extends Omit<LlamaChatOptions, 'label' | 'timeoutSeconds'> {
  messages: readonly ChatMessage[];
}

/** What the model's process says about a job. */
export type News =
  | { type: 'status'; text: string }
  | { type: 'piece'; part: 'text' | 'reasoning'; text: string }
  | { type: 'end'; end: ReplyEnd }
  | ({ type: 'failure' } & Pick<ChatError, 'kind' | 'problem' | 'nextStep'>);

/** A model stays loaded for this long after a reply, and then gives its memory back. */
const IDLE_MS = 120_000;
const idle = new Map<string, { child: ChildProcess; timer: NodeJS.Timeout }>();

/** One answer already takes most of the cores, so all local models take turns. */
const oneAtATime = pLimit(1);

/**
 * A model in a process of its own, where it can neither block nor crash this one. It is loaded
 * when first asked, so a cached reply is free.
 */
export function llamaChat(options: LlamaChatOptions): Chat {
  const { runtime, file, temperature, maxTokens } = options;
  const { timeoutSeconds = DEFAULTS.modelTimeoutSeconds } = options;
  const { size, mtimeMs } = statSync(file);
  const version = JSON.stringify([file, size, mtimeMs]);
  return {
    model: options.label,
    identity: JSON.stringify(['local', file, size, mtimeMs, temperature ?? 0, maxTokens]),
    sampling: { temperature: temperature ?? 0, maxTokens },
    sharesMachine: true,
    complete(messages, context) {
      const job = { runtime, file, temperature, maxTokens, messages };
      return oneAtATime(() =>
        collectReply(timeoutSeconds, context, (sink) => run(job, version, sink, context)),
      );
    },
  };
}

function take(version: string): ChildProcess {
  const kept = idle.get(version);
  idle.delete(version);
  clearTimeout(kept?.timer);
  if (kept?.child.connected) return kept.child;
  return fork(shippedFile('dist/local-model.js'), {
    execArgv: [],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', FORETRACE_API_KEY: undefined },
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
}

function keep(version: string, child: ChildProcess): void {
  const timer = setTimeout(() => {
    idle.delete(version);
    child.kill('SIGKILL');
  }, IDLE_MS);
  for (const handle of [timer, child, child.channel]) handle?.unref();
  idle.set(version, { child, timer });
}

const stopped = (how: string): ChatError =>
  new ChatError(
    'server',
    `The local model's process stopped (${how}).`,
    'Check that the file is whole and fits in memory, and try again.',
  );

function run(job: Job, version: string, sink: ReplySink, context: AskContext): Promise<ReplyEnd> {
  const child = take(version);
  const kill = (): void => void child.kill('SIGKILL');
  sink.signal.addEventListener('abort', kill);
  return new Promise<ReplyEnd>((resolve, reject) => {
    child.removeAllListeners('message').removeAllListeners('error').removeAllListeners('exit');
    child.on('error', ({ message }) => reject(stopped(message)));
    child.on('exit', (code, signal) => reject(stopped(signal ?? `exit code ${code}`)));
    child.on('message', (news: News) => {
      if (news.type === 'status') context.onProgress?.(news.text);
      else if (news.type === 'piece') sink.write(news.part, news.text);
      else if (news.type === 'end') resolve(news.end);
      else reject(new ChatError(news.kind, news.problem, news.nextStep));
    });
    child.send(job);
  })
    .then(
      (end) => {
        keep(version, child);
        return end;
      },
      (error: unknown) => {
        kill();
        throw error;
      },
    )
    .finally(() => sink.signal.removeEventListener('abort', kill));
}
