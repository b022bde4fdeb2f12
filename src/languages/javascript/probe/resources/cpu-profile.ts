import { Session, type Profiler } from 'node:inspector';

/** V8's sampling profiler, over one or more runs of a call. */
export class CpuProfile {
  /** One for each run. */
  readonly profiles: Profiler.Profile[] = [];
  private readonly session = new Session();
  private maps: Map<string, string> | undefined;

  constructor(intervalMicroseconds: number) {
    this.session.connect();
    this.session.post('Profiler.enable');
    this.session.post('Profiler.setSamplingInterval', { interval: intervalMicroseconds });
  }

  start(): void {
    this.session.post('Profiler.start');
  }

  stop(): void {
    // A session on its own thread answers at once.
    this.session.post('Profiler.stop', (error, result) => {
      if (error) throw error;
      this.profiles.push(result.profile);
    });
  }

  /** The address of a script's source map. TypeScript's compiler and test runners move lines. */
  sourceMapOf(scriptId: string): string | undefined {
    if (this.maps === undefined) {
      const maps = (this.maps = new Map<string, string>());
      this.session.on('Debugger.scriptParsed', ({ params }) =>
        maps.set(params.scriptId, params.sourceMapURL ?? ''),
      );
      this.session.post('Debugger.enable');
    }
    return this.maps.get(scriptId);
  }
}
