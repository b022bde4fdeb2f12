import type { Trial } from '../../languages/trial';
import { Difference, keyOf, type Outside } from '../format';
import type { Stranger } from '../search/domain';
import type { Examined, Examiner } from './examiner';
import { differs } from './tally';

const MOST_SHOWN = 3;
const BUDGET_SECONDS = 2;

const linesOf = ({ lines }: Trial): string[] =>
  Object.entries(lines).flatMap(([file, all]) => all.map((line) => `${file}:${line}`));

/** Keeps the differences on inputs outside the declared and observed types, which decide nothing. */
export class Apart {
  /** The shortest for each kind of value. */
  private readonly byKind = new Map<string, { one: Examined; stranger: Stranger }>();
  /** The original's lines that inputs of the right types have run. */
  private readonly usual = new Set<string>();
  /** Those that ran another, when they came. */
  private readonly unusual: Examined[] = [];

  constructor(private readonly examiner: Examiner) {}

  noteMeant(old: Trial): void {
    for (const line of linesOf(old)) this.usual.add(line);
  }

  /** One that differs, and for which the original runs a statement that no usual input runs. */
  handled(): Examined | undefined {
    return this.unusual.find((one) => this.isUnusual(one));
  }

  private isUnusual({ trials }: Examined): boolean {
    return linesOf(trials.old).some((line) => !this.usual.has(line));
  }

  add(one: Examined, stranger: Stranger): void {
    const { trials, evidence, input } = one;
    // NaN fails every comparison, and so falls through to lines that were not written for it.
    if (stranger.kind !== 'nan' && differs(one, 'search') && this.isUnusual(one))
      this.unusual.push(one);
    if (evidence.length === 0 || trials.old.ending !== 'returned') return;
    if (trials.new.ending === 'timeout') return;
    // A list and a dictionary nearly always show the same thing.
    const kind = stranger.kind === 'map' ? 'list' : stranger.kind;
    const known = this.byKind.get(kind);
    const gain =
      known &&
      (Number(stranger.isLikely) - Number(known.stranger.isLikely) ||
        keyOf(known.one.input).length - keyOf(input).length);
    if (gain === undefined || gain > 0) this.byKind.set(kind, { one, stranger });
  }

  /** A few that differ again from fresh state, where the original does as before. */
  async confirmed(): Promise<Outside[]> {
    const chosen = [...this.byKind.values()]
      .filter(({ one }) => this.examiner.compareAgain(one).evidence.length > 0)
      .sort((a, b) => Number(b.stranger.isLikely) - Number(a.stranger.isLikely))
      .slice(0, MOST_SHOWN);
    if (chosen.length === 0) return [];
    const attempts = chosen.map(({ one: { input, guarded, seconds } }) => ({
      ...{ input, guarded, seconds },
      after: [],
    }));
    const examined = await this.examiner.examine(attempts, BUDGET_SECONDS);
    return examined.flatMap(({ input, trials, evidence: [evidence] }, at) => {
      const { one, stranger } = chosen[at]!;
      const isSame = trials.old.ending === 'returned' && evidence?.old === one.evidence[0]!.old;
      if (!isSame || trials.new.ending === 'timeout') return [];
      const { what, isLikely: likely } = stranger;
      return { input, difference: Difference.parse(evidence), what, likely };
    });
  }
}
