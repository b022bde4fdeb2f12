import { tmpdir } from 'node:os';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError } from '../../core/errors';
import type { ProbeCommand } from '../../languages/protocol';
import { startTree, type ProcessTree } from '../process-tree';
import { framed, MessageReader } from './framing';
import { within, type DebugLink } from './link';

const SAID_CHARS = 1000;
const WITHOUT_IT = 'Try again, or record with the probe (--recorder probe).';

export interface AdapterOptions {
  name: string;
  /** The longest wait for a response. */
  patienceSeconds: number;
  signal?: AbortSignal;
  /** A better error for an exit code that has a known meaning. */
  explainExit?: (code: number | null) => InputError | undefined;
}

/** A debug adapter in a child process. Every way that it can fail becomes an `InputError`. */
export class AdapterClient implements DebugLink {
  /** Aborts on Cancel, or with an error as its reason once the adapter is of no more use. */
  readonly signal: AbortSignal;
  private readonly tree: ProcessTree;
  private readonly listeners = new Set<(event: DebugProtocol.Event) => void>();
  private readonly pending = new Map<number, (response: DebugProtocol.Response) => void>();
  private readonly failed = new AbortController();
  private sequence = 0;

  constructor(
    { command, args, env }: ProbeCommand,
    private readonly options: AdapterOptions,
  ) {
    this.signal = AbortSignal.any([
      this.failed.signal,
      ...(options.signal ? [options.signal] : []),
    ]);
    // Outside the project, whose files could shadow the adapter's own modules.
    this.tree = startTree(command, args, { cwd: tmpdir(), env });
    const { child } = this.tree;
    const reader = new MessageReader();
    let said = '';
    child.stderr.on('data', (chunk: Buffer) => (said = (said + String(chunk)).slice(-SAID_CHARS)));
    child.stdout.on('data', (chunk: Buffer) => {
      try {
        reader.read(chunk).forEach((message) => this.take(message));
      } catch {
        this.fail('sent something that is not the Debug Adapter Protocol');
      }
    });
    child.once('error', (error) => this.fail(`could not start (${error.message})`));
    child.once('exit', (code, by) => {
      const known = options.explainExit?.(code);
      if (known) this.failed.abort(known);
      const how = by ? `was killed by ${by}` : `exited with code ${code}`;
      this.fail(said.trim() ? `${how}: ${said.trim().split('\n').at(-1)}` : how);
    });
  }

  onEvent(listener: (event: DebugProtocol.Event) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  async request<Body = unknown>(command: string, args: object = {}): Promise<Body> {
    const response = await this.expect(`answer "${command}"`, this.send(command, args));
    if (response.success) return response.body as Body;
    throw this.problem(`refused "${command}" (${response.message?.trim() ?? 'no reason given'})`);
  }

  /** Sends a request with no deadline, for one whose response waits on later requests. */
  send(command: string, args: object): Promise<DebugProtocol.Response> {
    const seq = ++this.sequence;
    this.tree.child.stdin.write(framed({ seq, type: 'request', command, arguments: args }));
    return new Promise((resolve) => this.pending.set(seq, resolve));
  }

  /** Waits for what the adapter owes. `what` continues "did not …". */
  async expect<Result extends object>(what: string, result: Promise<Result>): Promise<Result> {
    const { patienceSeconds } = this.options;
    const found = await within(patienceSeconds, result, this.signal);
    if (found !== undefined) return found;
    this.fail(`did not ${what} within ${patienceSeconds} s`);
    throw this.signal.reason;
  }

  async close(): Promise<void> {
    this.fail('was closed');
    await this.tree.kill();
    const { stdin, stdout, stderr } = this.tree.child;
    for (const stream of [stdin, stdout, stderr]) stream.destroy();
  }

  private take(message: unknown): void {
    const typed = message as DebugProtocol.Response & DebugProtocol.Event;
    if (typed.type === 'event') [...this.listeners].forEach((listener) => listener(typed));
    else if (typed.type === 'response') {
      this.pending.get(typed.request_seq)?.(typed);
      this.pending.delete(typed.request_seq);
    }
  }

  private problem(what: string): InputError {
    return new InputError(
      'debugger-failed',
      `The debug adapter, ${this.options.name}, ${what}.`,
      WITHOUT_IT,
    );
  }

  private fail(what: string): void {
    this.failed.abort(this.problem(what));
  }
}
