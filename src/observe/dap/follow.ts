import path from 'node:path';
import type { DebugProtocol } from '@vscode/debugprotocol';
import { plural } from '../../core/format';
import type { Source, Statement } from '../../core/outline';
import type { Scope } from '../../core/vocabulary';
import { lineOf, placeOf, sourceOf } from '../../core/step';
import { realPath } from '../../host/files';
import type { DebugAdapter } from '../../languages/debug-adapter';
import { Breakpoints } from './breakpoints';
import type { Debuggee } from './debuggee';
import { stackOf, type Stopped } from './link';
import { StopReader, type Stop, type StopFrame } from './stops';
import { TOP_LEVEL_FRAME, withTopLevelAsFunction } from './top-level';
import { Watch } from './watch';

/** After this many stops in a row with no step, their statement's breakpoints are lifted. */
const MUTE_AFTER = 12;
/** After this many, the recording is given up. */
const MOST_IDLE = 400;

/** An adapter may spell a path with another case or drive letter, or through a link. */
const sameFile = (a: string, b: string): boolean => a === b || realPath(a) === realPath(b);

/** Follows a call from stop to stop, until its process ends. */
export class Follower {
  readonly watch: Watch;
  private readonly reader: StopReader;
  /** The call started another thread. */
  sawThreads = false;
  gaveUp = false;
  /** The call has begun and not ended. */
  inCall = false;
  /** The target file, as the pass sent it. */
  own: Source;
  private readonly sources: Source[];
  private readonly breakpoints: Breakpoints;
  private readonly sourceNumbers = new Map<string, number>();

  /** How many of the project's frames, such as a test's, lie under the call. */
  private base = 0;
  private idle = 0;

  constructor(
    private readonly debuggee: Debuggee,
    private readonly adapter: DebugAdapter,
    private readonly call: {
      root: string;
      own: Source;
      topLevel: boolean;
      scope: Scope | 'auto';
      ask: number;
    },
    private readonly onProgress?: (status: string) => void,
  ) {
    this.own = call.own;
    this.sources = [call.own];
    this.watch = new Watch(this.sources, call.scope, call.ask);
    this.reader = new StopReader(this.sources);
    this.breakpoints = new Breakpoints(debuggee.client, call.root, adapter.condition);
    debuggee.client.onEvent(({ event, body }) => {
      const { reason } = (body ?? {}) as { reason?: string };
      if (event === 'thread' && reason === 'started' && this.inCall) this.sawThreads = true;
    });
  }

  async follow(): Promise<void> {
    const { debuggee, watch } = this;
    for (let stop = await debuggee.start(); stop; stop = await debuggee.resume(stop.threadId!)) {
      const muted = await this.take(stop);
      const watched = this.sources.map((source, index) => ({
        source,
        functions: this.inCall && !this.gaveUp ? watch.functionsOf(index) : [],
      }));
      await this.breakpoints.set(watched, muted);
      const doing =
        watch.scope === null ? 'Finishing the call' : `Stepping in ${this.adapter.name}`;
      this.onProgress?.(`${doing}: ${plural(watch.steps, 'step')}`);
    }
  }

  /** Gives the statement to pass over from here, if there is one. */
  private async take({ threadId, reason }: Stopped): Promise<Statement | undefined> {
    const { client } = this.debuggee;
    const stack = await stackOf(client, threadId!);
    const [top] = stack;
    if (top?.source?.path && sameFile(top.source.path, this.adapter.passFile)) {
      await this.takePause(top.name, stack);
      return undefined;
    }
    const frames = this.projectFrames(stack).slice(this.base);
    const stop: Stop = { frames, called: reason === 'function breakpoint' };
    const counts =
      this.inCall &&
      this.sourceNumber(top) >= 0 &&
      frames.every(({ name }) => name !== this.adapter.loadingFrame);
    const steps = counts ? this.reader.read(stop) : [];
    const before = this.watch.target;
    for (const step of steps) if (this.watch.scope !== null) this.watch.add(step);
    const { target } = this.watch;
    if (target !== undefined && target !== before) {
      const expression = this.adapter.sendEntered(target.name);
      await client.request('evaluate', { expression, frameId: top!.id, context: 'watch' });
    }
    this.idle = steps.length > 0 ? 0 : this.idle + 1;
    this.gaveUp ||= this.idle >= MOST_IDLE;
    return counts && this.idle >= MUTE_AFTER ? this.reader.statementAt(stop) : undefined;
  }

  private async takePause(name: string, stack: DebugProtocol.StackFrame[]): Promise<void> {
    const { sources, ranks } = await this.debuggee.state();
    for (const source of sources) {
      if (source.file === this.own.file) {
        this.own = source;
        this.sources[0] = this.call.topLevel ? withTopLevelAsFunction(source) : source;
      } else this.sources.push(source);
    }
    this.sourceNumbers.clear();
    this.watch.ranks = new Map(ranks);
    this.inCall = name !== 'call_ends';
    // When only one function of a test is measured, that function is already running.
    if (name === 'call_begins') this.base = Math.max(0, this.projectFrames(stack).length - 1);
  }

  private sourceNumber(frame: DebugProtocol.StackFrame | undefined): number {
    const file = frame?.source?.path;
    if (!file) return -1;
    if (!this.sourceNumbers.has(file)) {
      const is = (source: Source): boolean =>
        sameFile(path.join(this.call.root, source.file), file);
      this.sourceNumbers.set(file, this.sources.findIndex(is));
    }
    return this.sourceNumbers.get(file)!;
  }

  private projectFrames(stack: DebugProtocol.StackFrame[]): StopFrame[] {
    const frames = stack.toReversed().flatMap((frame) => {
      const source = this.sourceNumber(frame);
      return source < 0 ? [] : { name: frame.name, place: placeOf(source, frame.line) };
    });
    const [first] = frames;
    if (this.call.topLevel && first?.name === this.adapter.loadingFrame && !sourceOf(first.place))
      first.name = TOP_LEVEL_FRAME;
    return frames;
  }

  /** The lines on which stops could not be told from steps, as `file:line`. */
  doubtfulLines(): string[] {
    return [...this.reader.doubtful].map(
      (place) => `${this.sources[sourceOf(place)]!.file}:${lineOf(place)}`,
    );
  }
}
