import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError, orNothing } from '../../core/errors';
import type { Source } from '../../core/outline';
import type { DebugAdapter } from '../../languages/debug-adapter';
import type { Entry } from '../../languages/project';
import type { MessagesOf } from '../../languages/protocol';
import type { Project } from '../../languages/target';
import { runPass, type PassResult } from '../pass';
import { AdapterClient } from './client';
import { nextEvent, nextHalt, within, type Halt, type Stopped } from './link';

/** Stepping has no deadline of its own: each wait for a stop has one. */
const UNLIMITED_SECONDS = 86_400;
/** An adapter gets at least this long to answer, however short the call's own deadline. */
const PATIENCE_SECONDS = 30;

/** What the `debuggee` pass says before each of its pauses. */
export type DebuggeeState = MessagesOf<'debuggee'>['pausing'] & { sources: Source[] };

export interface DebuggeeOptions {
  timeoutSeconds: number;
  signal?: AbortSignal;
  adapterFolder?: string;
  patienceSeconds?: number;
}

/** The call's process and the adapter that controls it. */
export class Debuggee {
  readonly client: AdapterClient;
  timedOut = false;
  private readonly closing = new AbortController();
  private readonly signal: AbortSignal;
  private pass: Promise<PassResult<'debuggee'>> | undefined;
  private readonly sources: Source[] = [];
  private readonly states: DebuggeeState[] = [];
  private onState = (): void => {};
  private pid: number | undefined;

  constructor(
    private readonly project: Project,
    private readonly entry: Entry,
    private readonly adapter: DebugAdapter,
    private readonly options: DebuggeeOptions,
  ) {
    const { executable } = project;
    this.client = new AdapterClient(adapter.command(executable, options.adapterFolder), {
      name: adapter.name,
      patienceSeconds: options.patienceSeconds ?? PATIENCE_SECONDS,
      signal: options.signal,
      explainExit: (code) =>
        code === adapter.missing.exitCode
          ? new InputError(
              'missing-tool',
              `Recording through a debugger needs ${adapter.name}, and ${executable} does not have it.`,
              adapter.missing.nextStep(executable),
            )
          : undefined,
    });
    this.signal = AbortSignal.any([this.client.signal, this.closing.signal]);
  }

  /** Runs the imports and the set-up. Gives the first stop, or nothing if the process ended. */
  async start(): Promise<Stopped | undefined> {
    const { client, adapter, options } = this;
    await client.request('initialize', {
      clientID: 'foretrace',
      adapterID: adapter.name,
      pathFormat: 'path',
      linesStartAt1: true,
      columnsStartAt1: true,
    } satisfies DebugProtocol.InitializeRequestArguments);
    const waiting = nextEvent(client, adapter.waitingEvent);
    const initialized = nextEvent(client, 'initialized');
    void client.send('attach', adapter.attach(this.project.root));
    const address: unknown = (await client.expect('wait for the program', waiting)).body;
    const pass = (this.pass = runPass(
      this.project,
      { pass: 'debuggee', entry: this.entry, options: { address, folder: options.adapterFolder } },
      {
        timeoutSeconds: UNLIMITED_SECONDS,
        signal: this.signal,
        on: { source: (source) => this.sources.push(source), pausing: (said) => this.take(said) },
      },
    ));
    await client.expect('attach to the program', Promise.race([initialized, pass]));
    const halt = nextHalt(client);
    await client.request('configurationDone');
    const seconds = Math.max(options.timeoutSeconds, PATIENCE_SECONDS);
    const first = await this.waitFor(halt, seconds);
    if (first !== undefined) return first.stop;
    throw new InputError(
      'does-not-load',
      `Loading the file and running the set-up took over ${seconds} s, so the call never began.`,
      'Guard any endless top-level code, or raise the timeout.',
    );
  }

  /** Gives the next stop, or nothing if the process ended or ran out of time. */
  async resume(threadId: number): Promise<Stopped | undefined> {
    const halt = nextHalt(this.client);
    // A program that ends at once may take the response with it.
    void this.client.send('continue', { threadId });
    const next = await this.waitFor(halt, this.options.timeoutSeconds);
    if (next !== undefined) return next.stop;
    // A busy program can keep its debugger from answering, so only its end tells the two apart.
    this.timedOut = true;
    // It may just have ended by itself.
    orNothing(() => process.kill(this.pid!, 'SIGKILL'));
    await this.client.expect('answer', halt);
    return undefined;
  }

  /** What the pass said before the pause that it is now in. Ask once for each. */
  async state(): Promise<DebuggeeState> {
    if (this.states.length === 0) {
      const arrived = new Promise<object>((resolve) => (this.onState = () => resolve({})));
      await this.client.expect('pause where the program asked', arrived);
    }
    return this.states.shift()!;
  }

  /** Once the process has ended. */
  async result(): Promise<PassResult<'debuggee'>> {
    return this.client.expect('let the program end', this.pass!);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.allSettled([this.pass]);
    await this.client.close();
  }

  private async waitFor(halt: Promise<Halt>, seconds: number): Promise<Halt | undefined> {
    const ended = this.pass!.then((): Halt => ({}));
    const found = await within(seconds, Promise.race([halt, ended]), this.signal);
    this.signal.throwIfAborted();
    return found;
  }

  private take(said: MessagesOf<'debuggee'>['pausing']): void {
    this.pid = said.pid;
    this.states.push({ ...said, sources: this.sources.splice(0) });
    this.onState();
  }
}
