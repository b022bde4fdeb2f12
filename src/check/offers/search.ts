/** Tries calls of a function in rounds, each varying those that got furthest in the ones before. */
import { abbreviate, plural } from '../../core/format';
import type { FoundFunction } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import type { FoundCall } from './found';
import type { GuardedCalls } from './guarded';
import type { Candidate, Guesses } from './guesses';

interface Tried extends Candidate {
  trial: Trial;
  /** How many of the function's lines it ran. */
  ran: number;
  works: boolean;
  score: number;
}

/** How bold each round's guesses are. */
const HEATS = [0.4, 0.6, 1, 1.5];
const ROUND = { calls: 80, seconds: 4, varied: 6 };
const MOST_CHARS = 1_500;
const MOST_CONFIRMED = 4;

/** JavaScript returns these where Python would raise. */
const NONSENSE = /\bnan\b|\[object |undefined|Invalid Date/i;
const GIVES_NOTHING = /""|''|\[\]|\{\}/;
const EMPTY = /^(None|null|''|""|\[\]|\{\})$/;

/** A line of the function is worth 1. Past a dozen they matter less than a call that reads well. */
function scoreOf(
  { setup, call, cost }: Candidate,
  trial: Trial,
  ran: number,
  elsewhere: number,
): number {
  const result = String(trial.result ?? '');
  const reach = Math.min(ran, 12) + Math.max(0, ran - 12) / 3 + Math.min(elsewhere, 20) / 10;
  const oddness = (NONSENSE.test(result) ? 3 : EMPTY.test(result) ? 0.5 : 0) + cost * 0.8;
  const dullness = GIVES_NOTHING.test(setup + call) ? 0.7 : 0;
  return (
    reach - oddness - dullness - (setup.length + call.length) / 80 - (trial.seconds > 0.2 ? 3 : 0)
  );
}

const keyOf = ({ setup, call }: Candidate): string => `${setup}\0${call}`;

export class Search {
  /** The best first. */
  private readonly tried: Tried[] = [];
  private readonly seen = new Set<string>();

  constructor(
    private readonly found: FoundFunction,
    private readonly calls: GuardedCalls,
    private readonly onProgress?: (status: string) => void,
  ) {}

  /** The best of these calls that works. */
  async among(candidates: Candidate[]): Promise<FoundCall | undefined> {
    await this.try(candidates);
    return this.confirmed();
  }

  /** The best that works, of all that can be guessed. */
  async explore(guesses: Guesses): Promise<FoundCall | undefined> {
    let first = [...guesses.fromSites(), guesses.draw()];
    for (const heat of HEATS) {
      const [before, bases] = [this.best(), this.furthest()];
      const more = Array.from({ length: ROUND.calls * 3 }, (_, at) => {
        const base = at % 4 > 0 ? bases[at % bases.length] : undefined;
        return base ? guesses.vary(base, heat) : guesses.draw(heat);
      });
      const trials = await this.try([...first, ...more], first.length + ROUND.calls);
      first = [];
      const best = this.best();
      const hangs = trials.filter(({ ending }) => ending === 'timeout').length * 2 > trials.length;
      if (hangs && guesses.takeFirstItems()) first = [guesses.draw()];
      else if (hangs || (best && (best.ran >= this.lineCount() || best.ran === before?.ran))) break;
    }
    return this.confirmed();
  }

  /** All that worked, the best first. */
  get working(): Candidate[] {
    return this.tried.filter(({ works }) => works);
  }

  /** Why none was found, for a search that has ended. */
  get problem(): string {
    const { name } = this.found;
    const blocked = this.tried.find(({ trial }) => trial.ending === 'blocked');
    if (blocked)
      return `${name} acts outside its process (${blocked.trial.message}), which a made-up call may not do.`;
    const lead = `No call of ${name} works, of ${plural(this.tried.length, 'call')} tried.`;
    const [closest] = this.tried;
    if (closest === undefined) return lead;
    const { ending, exception, message } = closest.trial;
    const said = abbreviate([exception, message].filter(Boolean).join(': '), 160).replace(
      /\.$/,
      '',
    );
    const how = {
      returned: 'took no step in it',
      timeout: 'did not end soon',
      raised: `raised ${said}`,
    }[ending as string];
    return `${lead} The closest, ${abbreviate(closest.call, 80)}, ${how ?? `failed: ${said}`}.`;
  }

  private best(): Tried | undefined {
    return this.tried.find(({ works }) => works);
  }

  /** The best of those that end in different ways. */
  private furthest(): Tried[] {
    const ways = new Map<string, Tried>();
    for (const one of this.tried) {
      const way = `${one.ran} ${one.trial.ending} ${one.trial.exception}`;
      if (!ways.has(way)) ways.set(way, one);
    }
    return [...ways.values()].slice(0, ROUND.varied);
  }

  private async try(candidates: Candidate[], most = Infinity): Promise<Trial[]> {
    const unseen: Candidate[] = [];
    for (const candidate of candidates) {
      const key = keyOf(candidate);
      const isLong = candidate.parts !== undefined && key.length > MOST_CHARS;
      if (unseen.length === most || isLong || this.seen.has(key)) continue;
      this.seen.add(key);
      unseen.push(candidate);
    }
    this.onProgress?.(`Trying calls of ${this.found.name}`);
    const trials = await this.calls.run(unseen, ROUND.seconds);
    this.tried.push(...trials.map((trial, at) => this.judged(unseen[at]!, trial)));
    this.tried.sort((a, b) => Number(b.works) - Number(a.works) || b.score - a.score);
    return trials;
  }

  /** A call may have worked only in the state that earlier ones left, so it runs again without them. */
  private async confirmed(): Promise<FoundCall | undefined> {
    const best = this.tried.filter(({ works }) => works).slice(0, MOST_CONFIRMED);
    for (const candidate of best) {
      const [trial] = await this.calls.run([candidate], 0);
      const { works, ran, origin, call, setup } = this.judged(candidate, trial!);
      const lines = { ran, of: Math.max(ran, this.lineCount()) };
      if (works) return { call, ...(setup && { setup }), origin, tried: true, lines };
      candidate.works = false;
    }
    return undefined;
  }

  private judged(candidate: Candidate, trial: Trial): Tried {
    const lines = trial.lines[this.calls.file] ?? [];
    const ran = lines.filter((line) => this.holds(line)).length;
    const score = scoreOf(candidate, trial, ran, lines.length - ran);
    return { ...candidate, trial, ran, score, works: trial.ending === 'returned' && ran > 0 };
  }

  private holds(line: number): boolean {
    return line >= this.found.line && line <= this.found.endLine;
  }

  /** Of the lines that the pass can report, which `except` and `case` are not in every language. */
  private lineCount(): number {
    const { statements = [] } = this.calls.runner.sources.get(this.calls.file)?.outline ?? {};
    const own = statements.filter(({ line, owner }) => owner !== null && this.holds(line));
    return new Set(own.map(({ line }) => line)).size;
  }
}
