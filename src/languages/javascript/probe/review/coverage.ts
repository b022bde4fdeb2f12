import { shielded } from '../builtins';
import type { Channel } from '../channel';
import type { Listener, Unit } from '../runtime';
import { KINDS, STEP } from '../site-kinds';

/** Notes which statements of the changed files run, and sends each of those files once. */
export class Coverage implements Listener {
  private hits = new Uint8Array(1024);
  private readonly units = new Map<string, Unit>();

  constructor(
    private readonly files: readonly string[],
    private readonly channel: Channel,
  ) {}

  /** Set by every step, for whoever wants to know if one comes. */
  hasRun = false;

  readonly step = (site: number): void => {
    this.hits[site] = 1;
    this.hasRun = true;
  };

  loaded(unit: Unit): void {
    const { name, text, outline, first, sites } = unit;
    if (!this.files.includes(name)) return;
    if (!this.units.has(name)) this.channel.send({ type: 'source', file: name, text, outline });
    this.units.set(name, unit);
    if (first + sites.length > this.hits.length)
      this.hits = new Uint8Array(2 * (first + sites.length));
  }

  /** The lines that ran since the last time. */
  readonly take = shielded((): Record<string, number[]> => {
    const found = [...this.units].map(([name, { first, sites }]): [string, number[]] => {
      const ran = sites.filter(({ kind }, at) => this.hits[first + at] && KINDS[kind] & STEP);
      this.hits.fill(0, first, first + sites.length);
      return [name, [...new Set(ran.map(({ line }) => line))]];
    });
    return Object.fromEntries(found);
  });
}
