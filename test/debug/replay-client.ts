import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { PassThrough } from 'node:stream';
import { DebugClient } from '@vscode/debugadapter-testsupport';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { onTestFinished } from 'vitest';
import { locateOnDisk } from '../../src/debug/sources';
import type { Run } from '../../src/core/run';
import { GHOST_EVENT, type Ghost } from '../../src/debug/protocol';
import { ReplaySession } from '../../src/debug/session';
import { CLI } from '../support/cli';

export interface Start {
  stopOnEntry?: boolean;
  breakpoints?: { path: string; at: DebugProtocol.SourceBreakpoint[] };
  filters?: string[];
  [attribute: string]: unknown;
}

/** The standard test client, with the few questions that every test asks. */
export class ReplayClient extends DebugClient {
  readonly printed: Record<string, string> = { stdout: '', stderr: '', console: '' };
  stop: DebugProtocol.StoppedEvent['body'] | undefined;
  ghost: Ghost | undefined;
  child: ChildProcessWithoutNullStreams | undefined;
  bound: DebugProtocol.Breakpoint[] = [];

  private constructor() {
    super('node', CLI, 'foretrace');
    this.on('output', ({ body }) => (this.printed[body.category] += body.output));
    this.on(GHOST_EVENT, ({ body }) => (this.ghost = body));
  }

  /** `foretrace dap` in a process of its own. */
  static overStdio(...flags: string[]): ReplayClient {
    const client = new ReplayClient();
    const child = (client.child = spawn(process.execPath, [CLI, 'dap', ...flags]));
    client.connect(child.stdout, child.stdin);
    onTestFinished(() => void child.stdin.end());
    return client;
  }

  /** The same adapter in this process, on a run that is already made. */
  static over(run: Run, atDivergence = false, atCheckpoint?: number): ReplayClient {
    const [client, up, down] = [new ReplayClient(), new PassThrough(), new PassThrough()];
    const launcher = async () => ({
      run,
      atDivergence,
      atCheckpoint,
      locations: await locateOnDisk(run, [run.target.root]),
    });
    new ReplaySession(launcher).start(up, down);
    client.connect(down, up);
    return client;
  }

  async begin({ breakpoints, filters, ...attributes }: Start = {}): Promise<number | 'ended'> {
    await this.initializeRequest();
    await this.launchRequest({ stopOnEntry: true, ...attributes } as object);
    if (breakpoints) await this.breakAt(breakpoints.path, ...breakpoints.at);
    if (filters) await this.setExceptionBreakpointsRequest({ filters });
    return this.go('configurationDone');
  }

  async breakAt(path: string, ...breakpoints: DebugProtocol.SourceBreakpoint[]) {
    const { body } = await this.setBreakpointsRequest({ source: { path }, breakpoints });
    return (this.bound = body.breakpoints);
  }

  /** Sends a request that moves, and gives the line that it stops on. */
  async go(command: string, args: object = {}): Promise<number | 'ended'> {
    const halt = new Promise<typeof this.stop>((resolve) => {
      this.removeAllListeners('stopped').once('stopped', ({ body }) => resolve(body));
      this.removeAllListeners('terminated').once('terminated', () => resolve(undefined));
    });
    await this.send(command, { threadId: 1, ...args });
    this.stop = await halt;
    return this.stop ? (await this.frames())[0]!.line : 'ended';
  }

  async walk(...commands: string[]): Promise<(number | 'ended')[]> {
    const lines: (number | 'ended')[] = [];
    for (const command of commands) lines.push(await this.go(command));
    return lines;
  }

  async frames(): Promise<DebugProtocol.StackFrame[]> {
    return (await this.stackTraceRequest({ threadId: 1 })).body.stackFrames;
  }

  async stack(): Promise<string[]> {
    return (await this.frames()).map(({ name, line }) => `${name}:${line}`);
  }

  /** A scope's variables by name, or those of a variable reached through `inside`. */
  async scope(name: string, level = 0, ...inside: string[]): Promise<Record<string, string>> {
    const { scopes } = (await this.scopesRequest({ frameId: (await this.frames())[level]!.id }))
      .body;
    const list = async ({ variablesReference }: { variablesReference: number }) =>
      (await this.variablesRequest({ variablesReference })).body.variables;
    let variables = await list(scopes.find((scope) => scope.name.startsWith(name))!);
    for (const part of inside) variables = await list(variables.find((it) => it.name === part)!);
    return Object.fromEntries(variables.map((it) => [it.name, it.value]));
  }

  async value(expression: string, frameId = 1): Promise<string> {
    return (await this.evaluateRequest({ expression, frameId, context: 'hover' })).body.result;
  }
}
