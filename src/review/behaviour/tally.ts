import type { Note } from '../../core/actual';
import { plural } from '../../core/format';
import { Difference, keyOf, type Behaviour, type Origin } from '../format';
import type { Examined } from './examiner';

const MOST_REMARKS_OF_A_KIND = 3;

/** The user's own calls and examples say what the code is for, even where it raises. */
export function isValid({ trials: { old } }: Examined, origin: Origin): boolean {
  if (old.ending === 'returned') return true;
  const meant =
    origin === 'given' || (origin === 'example' && !/^(Name|Reference)Error$/.test(old.exception));
  return old.ending === 'raised' && meant;
}

/** Whether it has a difference that decides. Of a refusal, only how it ends is compared. */
export const differs = (one: Examined, origin: Origin): boolean =>
  one.evidence.length > 0 &&
  (isValid(one, origin) || (one.isRefused && one.evidence[0]!.kind === 'ending'));

/** Counts each distinct input once, and keeps what was seen on the way. */
export class Tally {
  /** By file, the new version's lines that a valid input ran. */
  readonly reached = new Map<string, Set<number>>();
  readonly counts: Omit<Behaviour, 'finding' | 'tests' | 'tolerance' | 'seed'> = {
    valid: {},
    validInputs: 0,
    rejectedInputs: 0,
    rejectedDiffering: 0,
    rejectedExample: null,
  };
  private readonly counted = new Set<string>();
  private readonly remarks = new Map<string, Note>();
  private readonly blocked = new Set<string>();

  add(examined: Examined, origin: Origin): void {
    const { input, trials, remarks } = examined;
    const valid = isValid(examined, origin);
    for (const remark of valid ? remarks : [])
      this.remarks.set(remark.text.replace(/\[\d+\]/g, '[]'), remark);
    if (trials.old.ending === 'blocked') return void this.blocked.add(keyOf(input));
    if (this.counted.has(keyOf(input))) return;
    this.counted.add(keyOf(input));
    if (!valid) return this.reject(examined);
    const { counts, reached } = this;
    counts.valid[origin] = (counts.valid[origin] ?? 0) + 1;
    counts.validInputs++;
    for (const [file, lines] of [trials.new.lines, trials.new.loadLines].flatMap(
      Object.entries<number[]>,
    ))
      reached.set(file, new Set([...(reached.get(file) ?? []), ...lines]));
  }

  private reject({ input, trials, evidence: [evidence] }: Examined): void {
    const { counts } = this;
    counts.rejectedInputs++;
    if (trials.old.ending !== 'raised' || evidence?.kind !== 'ending') return;
    counts.rejectedDiffering++;
    const known = counts.rejectedExample?.input;
    if (known && keyOf(known).length <= keyOf(input).length) return;
    counts.rejectedExample = { input, difference: Difference.parse(evidence) };
  }

  notes(): Note[] {
    const all = [...this.remarks.values()];
    const few = all.filter(
      (note) => all.filter(({ code }) => code === note.code).indexOf(note) < MOST_REMARKS_OF_A_KIND,
    );
    if (this.blocked.size === 0) return few;
    const text = `${plural(this.blocked.size, 'input')} tried to write outside a temporary folder, start a program or use the network. Only calls that you give may do that. Their files are compared, but what they send is compared only if you observe it.`;
    return [...few, { code: 'inputs-blocked', text }];
  }
}
