import { Session, type Debugger, type Profiler } from 'node:inspector';

export interface Script {
  id: string;
  /** Its file or address. It is empty for `eval` and `new Function`. */
  url: string;
}

/** A function that ran, by its place in its script's source. */
export interface Ran {
  name: string;
  start: number;
  end: number;
}

/** What V8 has compiled in this thread, and which of it runs. Each answer comes at once. */
export class Scripts {
  private readonly session = new Session();
  counting = false;

  constructor() {
    this.session.connect();
  }

  /** Calls `look` for each script, and for each later one until `stop` is called. */
  follow(look: (script: Script) => void): { stop(): void } {
    const parsed = ({ params }: { params: Debugger.ScriptParsedEventDataType }): void =>
      look({ id: params.scriptId, url: params.url });
    this.session.on('Debugger.scriptParsed', parsed);
    this.ask('Debugger.enable');
    this.ask('Debugger.setSkipAllPauses', { skip: true });
    return {
      stop: () => {
        this.session.off('Debugger.scriptParsed', parsed);
        this.ask('Debugger.disable');
      },
    };
  }

  /** The debugger slows `await`, so it is on only while `look` runs. `sourceOf` needs it. */
  each(look: (script: Script) => void): void {
    const all: Script[] = [];
    const following = this.follow((script) => all.push(script));
    try {
      all.forEach(look);
    } finally {
      following.stop();
    }
  }

  sourceOf({ id }: Script): string {
    return this.ask<Debugger.GetScriptSourceReturnType>('Debugger.getScriptSource', {
      scriptId: id,
    }).scriptSource;
  }

  /** Of V8's ways to count, only the one by blocks leaves its optimizer on. */
  startCounting(): void {
    if (this.counting) return;
    this.counting = true;
    this.ask('Profiler.enable');
    this.ask('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  }

  /** The functions that ran since counting began, by script. */
  ran(): Map<string, Ran[]> {
    const { result } = this.ask<Profiler.TakePreciseCoverageReturnType>(
      'Profiler.takePreciseCoverage',
    );
    return new Map(
      result.map(({ scriptId, functions }) => [
        scriptId,
        functions.flatMap(({ functionName: name, ranges: [whole] }) =>
          whole!.count > 0 ? { name, start: whole!.startOffset, end: whole!.endOffset } : [],
        ),
      ]),
    );
  }

  private ask<Answer>(method: string, params: object = {}): Answer {
    let [failure, answer]: [Error | null, unknown] = [null, undefined];
    this.session.post(method, params, (error, result) => ([failure, answer] = [error, result]));
    if (failure) throw failure as Error;
    return answer as Answer;
  }
}
