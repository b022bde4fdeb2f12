import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { DebugProtocol } from '@vscode/debugprotocol';

/** A line to a debug adapter: one that Foretrace started, or the user's own session. */
export interface DebugLink {
  /** Gives the response's body. Rejects if the adapter refuses. */
  request<Body = unknown>(command: string, args?: object): Promise<Body>;
  /** Calls back with each event, until the returned function is called. */
  onEvent(listener: (event: DebugProtocol.Event) => void): () => void;
}

export type Stopped = DebugProtocol.StoppedEvent['body'];

/** Listens from now on, so call it before the request that brings the event about. */
export function nextEvent(link: DebugLink, ...names: string[]): Promise<DebugProtocol.Event> {
  return new Promise((resolve) => {
    const forget = link.onEvent((event) => {
      if (!names.includes(event.event)) return;
      forget();
      resolve(event);
    });
  });
}

/** Why a resumed program is no longer waited for. With no `stop`, it has ended. */
export interface Halt {
  stop?: Stopped;
}

export async function nextHalt(link: DebugLink): Promise<Halt> {
  const next = await nextEvent(link, 'stopped', 'terminated', 'exited');
  return next.event === 'stopped' ? { stop: next.body as Stopped } : {};
}

/** The result, or undefined if the time runs out or the signal aborts first. */
export async function within<Result>(
  seconds: number,
  result: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  let giveUp = (): void => {};
  const late = new Promise<undefined>((resolve) => (giveUp = () => resolve(undefined)));
  const timer = setTimeout(giveUp, Math.min(seconds * 1000, 2 ** 31 - 1));
  signal?.addEventListener('abort', giveUp);
  if (signal?.aborted) giveUp();
  try {
    return await Promise.race([result, late]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', giveUp);
  }
}

/** A thread's frames, innermost first. */
export async function stackOf(
  link: DebugLink,
  threadId: number,
): Promise<DebugProtocol.StackFrame[]> {
  type Body = DebugProtocol.StackTraceResponse['body'];
  return (await link.request<Body>('stackTrace', { threadId })).stackFrames;
}

/** A frame's file on this machine, if it has one. */
export function fileOf({ source }: DebugProtocol.StackFrame): string | undefined {
  // In a remote window, the editor has turned the adapter's path into an address.
  const address = source?.path?.replace(/^vscode-remote:\/\/[^/]*/, 'file://');
  const file = address?.startsWith('file:') ? fileURLToPath(address) : address;
  return file && path.isAbsolute(file) ? file : undefined;
}
