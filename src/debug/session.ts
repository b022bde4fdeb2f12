import { DebugSession, Event, Response } from '@vscode/debugadapter';
import type { DebugProtocol as Dap } from '@vscode/debugprotocol';
import { InputError, messageOf } from '../core/errors';
import { printable } from '../core/printable';
import { languageNamed } from '../languages/registry';
import { BreakpointList } from './breakpoints';
import { readAttributes, type Attributes, type Launched } from './launch';
import { CAPABILITIES } from './protocol';
import type { Arrival, Replay } from './replay';
import { MOVES, QUERIES, type Lines } from './requests';
import { Stage, THREAD } from './stage';

/** Makes or opens the run that a launch request names. It is called again on restart. */
export type Launcher = (
  attributes: Attributes,
  task: { signal: AbortSignal; onProgress: (status: string) => void },
) => Promise<Launched>;

/** A response's body, and what must follow the response. */
interface Answer {
  body?: object;
  after?: () => void;
}

/** The `foretrace` debug adapter. It replays a recorded run, so it can go both ways. */
export class ReplaySession extends DebugSession {
  /** Resolves once the client has left and no process of a launch remains. */
  readonly closed: Promise<void>;
  private readonly leaving = new AbortController();
  private readonly breakpoints = new BreakpointList();
  private readonly lines: Lines = {
    toClient: (line) => line - this.firstLineShift,
    fromClient: (line) => line + this.firstLineShift,
    firstColumn: 1,
  };
  private firstLineShift = 0;
  private filters: string[] = [];
  private attributes: Attributes = {};
  private loading: Promise<unknown> | undefined;
  private stage: Stage | undefined;
  private configured = false;
  private begun = false;
  private noDebug = false;

  constructor(private readonly launcher: Launcher) {
    super();
    this.closed = new Promise((resolve) =>
      this.leaving.signal.addEventListener('abort', () =>
        resolve(Promise.allSettled([this.loading]).then(() => undefined)),
      ),
    );
  }

  /** The library's own would exit the process, and leave a launch's children behind. */
  override shutdown(): void {
    this.leaving.abort();
  }

  override dispose(): void {
    this.shutdown();
  }

  protected override dispatchRequest(request: Dap.Request): void {
    const response: Dap.Response = new Response(request);
    void this.answer(request.command, request.arguments ?? {}).then(
      ({ body, after }) => {
        this.sendResponse({ ...response, body });
        after?.();
      },
      (error: unknown) => {
        const message = printable(messageOf(error).trim());
        // A hover over what is not a variable is no cause for a notification.
        const shown = { id: 1, format: message, showUser: request.command !== 'evaluate' };
        const cancelled = this.leaving.signal.aborted;
        this.sendResponse({
          ...response,
          success: false,
          ...(cancelled ? { message: 'cancelled' } : { message, body: { error: shown } }),
        });
      },
    );
  }

  private async answer(command: string, args: unknown): Promise<Answer> {
    switch (command) {
      case 'initialize': {
        const { linesStartAt1, columnsStartAt1 } = args as Dap.InitializeRequestArguments;
        this.firstLineShift = linesStartAt1 === false ? 1 : 0;
        this.lines.firstColumn = columnsStartAt1 === false ? 0 : 1;
        return { body: CAPABILITIES, after: () => this.tell('initialized') };
      }
      case 'launch':
        return this.launch(readAttributes(args), (args as Dap.LaunchRequestArguments).noDebug);
      case 'restart': {
        const renewed = (args as Dap.RestartArguments).arguments;
        return this.launch(renewed ? readAttributes(renewed) : this.attributes);
      }
      case 'configurationDone':
        this.configured = true;
        return { after: () => this.beginIfReady() };
      case 'setBreakpoints':
        return { body: await this.setBreakpoints(args as Dap.SetBreakpointsArguments) };
      case 'setExceptionBreakpoints':
        this.filters = (args as Dap.SetExceptionBreakpointsArguments).filters;
        return {};
      case 'threads':
        return { body: { threads: [{ id: THREAD, name: 'Call' }] } };
      // Every move ends at once, so a replay is always paused.
      case 'pause':
        return {};
      case 'terminate':
        return { after: () => this.tell('terminated') };
      case 'disconnect':
        return { after: () => this.shutdown() };
    }
    const [query, move] = [QUERIES.get(command), MOVES.get(command)];
    if (query) return { body: query(this.paused(), args as never, this.lines) };
    if (move) return this.move(command, (replay) => move(replay, args as never));
    throw new InputError('unsupported', `A replay does not support "${command}".`);
  }

  private async launch(attributes: Attributes, noDebug = false): Promise<Answer> {
    const { signal } = this.leaving;
    let said = '';
    const onProgress = (status: string): void => {
      const [doing = ''] = status.split(':');
      if (doing !== said) this.tell('output', { category: 'console', output: `${doing}…\n` });
      said = doing;
    };
    const load = async (): Promise<Stage> => {
      const launched = await this.launcher(attributes, { signal, onProgress });
      const read = await languageNamed(launched.run.target.language)?.expressions?.();
      if (this.begun) this.leaveStop();
      this.stage = new Stage(launched, (event, body) => this.tell(event, body), read);
      this.attributes = attributes;
      this.noDebug = noDebug;
      this.begun = false;
      return this.stage;
    };
    const stage = await (this.loading = load());
    return {
      after: () => {
        for (const breakpoint of this.bindBreakpoints(stage)) {
          this.tell('breakpoint', { reason: 'changed', breakpoint });
        }
        this.beginIfReady();
      },
    };
  }

  private async setBreakpoints({
    source,
    breakpoints = [],
  }: Dap.SetBreakpointsArguments): Promise<Dap.SetBreakpointsResponse['body']> {
    const given = breakpoints.map((one) => ({ ...one, line: this.lines.fromClient(one.line) }));
    const ids = this.breakpoints.set(source, given);
    await Promise.allSettled([this.loading]);
    const states = this.stage ? this.bindBreakpoints(this.stage) : [];
    const pending = { verified: false, reason: 'pending' } as const;
    return {
      breakpoints: ids.map((id) => states.find((it) => it.id === id) ?? { id, ...pending }),
    };
  }

  private bindBreakpoints({ replay, sources }: Stage): Dap.Breakpoint[] {
    if (this.noDebug) return [];
    const states = this.breakpoints.apply(replay, sources);
    return states.map((state) => ({ ...state, line: this.lines.toClient(state.line!) }));
  }

  private beginIfReady(): void {
    const { stage, noDebug } = this;
    if (!stage || !this.configured || this.begun) return;
    this.begun = true;
    this.bindBreakpoints(stage);
    stage.replay.stopsAtDivergences = this.pausesAt('divergence');
    stage.show(stage.begin(!noDebug && Boolean(this.attributes.stopOnEntry)), this.pausesAt('end'));
  }

  private move(command: string, make: (replay: Replay) => Arrival): Answer {
    const stage = this.paused();
    const { replay } = stage;
    const hadEnded = replay.ended;
    replay.stopsAtDivergences = this.pausesAt('divergence');
    const arrival = make(replay);
    if (command.startsWith('foretrace/')) this.leaveStop();
    return {
      body: command === 'continue' ? { allThreadsContinued: true } : undefined,
      after: () => stage.show(arrival, this.pausesAt('end') && !hadEnded),
    };
  }

  /**
   * A client does not take a restart or a request of ours for a move, and would keep the last stop's
   * words. This goes before the response: VS Code loses a `stopped` that follows it at once.
   */
  private leaveStop(): void {
    this.tell('continued', { threadId: THREAD });
  }

  private pausesAt(filter: 'end' | 'divergence'): boolean {
    return !this.noDebug && this.filters.includes(filter);
  }

  private paused(): Stage {
    if (this.stage && this.begun) return this.stage;
    throw new InputError(
      'not-ready',
      'No replay has begun.',
      'Send "launch" and "configurationDone" first.',
    );
  }

  private tell(event: string, body?: object): void {
    this.sendEvent(new Event(event, body));
  }
}
