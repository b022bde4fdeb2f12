import { shielded } from '../builtins';
import type { Channel } from '../channel';
import type { Listener, Unit } from '../runtime';
import { KINDS, STEP } from '../site-kinds';

const RECENT = 32;
/** With no statement after it. */
const THROWS = /\bthrow\b(?!.*;.*\breturn\b)/;

/** Notes which statements of the changed files run, and sends each of those files once. */
export class Coverage implements Listener {
  private hits = new Uint8Array(1024);
  private readonly units = new Map<string, Unit>();
  /** Of any of the project's files. */
  private readonly all: Unit[] = [];
  /** The last sites, in a ring, since each function that an error leaves has one too. */
  private readonly recent = new Int32Array(RECENT);
  private count = 0;

  constructor(
    private readonly files: readonly string[],
    private readonly channel: Channel,
  ) {}

  /** Set by every step, for whoever wants to know if one comes. */
  hasRun = false;

  readonly step = (site: number): void => {
    this.hits[site] = 1;
    this.hasRun = true;
    this.recent[(this.count = (this.count + 1) % RECENT)] = site;
  };

  loaded(unit: Unit): void {
    const { name, text, outline, first, sites } = unit;
    this.all.push(unit);
    if (!this.files.includes(name)) return;
    if (!this.units.has(name)) this.channel.send({ type: 'source', file: name, text, outline });
    this.units.set(name, unit);
    if (first + sites.length > this.hits.length)
      this.hits = new Uint8Array(2 * (first + sites.length));
  }

  /** Whether the project's last step was on a line that throws. */
  hasJustThrown(): boolean {
    for (let back = RECENT; back > 0; back--) {
      const at = this.recent[(this.count + back) % RECENT]!;
      const unit = this.all.find(({ first, sites }) => at >= first && at < first + sites.length);
      if (unit === undefined) break;
      const { kind, line } = unit.sites[at - unit.first]!;
      if (KINDS[kind] & STEP) return THROWS.test(unit.text.split('\n', line).at(-1)!);
    }
    return false;
  }

  /** The lines that ran since the last time. */
  readonly take = shielded((): Record<string, number[]> => {
    const found = [...this.units].map(([name, { first, sites }]): [string, number[]] => {
      const ran = sites.filter(({ kind }, at) => this.hits[first + at] && KINDS[kind] & STEP);
      this.hits.fill(0, first, first + sites.length);
      return [name, [...new Set(ran.map(({ line }) => line))]];
    });
    this.recent.fill(-1);
    return Object.fromEntries(found);
  });
}
