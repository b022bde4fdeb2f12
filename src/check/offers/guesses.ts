/** Makes up whole calls of a function, and variations of those that got far. */
import { sum } from '../../core/numbers';
import { seededRandom } from '../../core/random';
import { lastName } from '../../core/scope';
import type { InputSyntax } from '../../languages/inputs';
import type { FoundFunction } from '../../languages/language';
import type { Signature, Slot } from '../../languages/signature';
import type { CallText } from '../size/ways';
import type { CallSites } from './call-sites';
import type { Origin } from './found';
import { givenAt, sampleOf, Sampler, type Sample } from './sampler';

export interface Candidate extends CallText {
  origin: Origin;
  /** How unlikely it is to be what the function is meant for. */
  cost: number;
  /** For one that can be varied: a value for each statement of set-up, then for each parameter. */
  parts?: Sample[];
}

const LONGEST_CONSTANT = 30;

export class Guesses {
  private readonly random = seededRandom(1);
  private readonly sampler: Sampler;
  private readonly slots: Slot[];
  private shorten: Signature['firstItems'];

  /** `text` is the function's file. */
  constructor(
    private readonly signature: Signature,
    { name, line, endLine }: FoundFunction,
    text: string,
    syntax: InputSyntax,
    private readonly sites?: CallSites,
  ) {
    const constants = sites ? syntax.findConstants(text) : [];
    const texts = constants.flatMap(({ datum, line: at }) =>
      at >= line && at <= endLine && datum.kind === 'text' ? datum.value : [],
    );
    const about = {
      name: lastName(name),
      texts: texts.filter(({ length }) => length <= LONGEST_CONSTANT),
    };
    this.sampler = new Sampler(syntax, signature.stock, about, this.random, sites);
    this.slots = [...signature.before, ...signature.call.slots];
  }

  /** With no heat, the likeliest. */
  draw(heat = 0): Candidate {
    return this.candidate(this.slots.map((slot) => this.sample(slot, heat)));
  }

  /** The calls that stand in the project, with made-up values for what they leave open. */
  fromSites(): Candidate[] {
    const { name, slots } = this.signature.call;
    return ((name && this.sites?.of(name)) || []).map((site) => {
      const parts = this.slots.map((slot) => {
        const given = slots.includes(slot) && givenAt(site, slot, slots.indexOf(slot));
        return given ? sampleOf([given]) : this.sample(slot, 0);
      });
      const made = this.candidate(parts);
      const isWhole = site.every(({ text }) => text);
      return isWhole ? { ...made, origin: 'call-site', cost: made.cost - 1 } : made;
    });
  }

  /** With one value drawn anew, or a few. */
  vary({ parts }: Candidate, heat: number): Candidate {
    if (parts === undefined) return this.draw(heat);
    const chosen = Math.floor(this.random() * parts.length);
    const isDrawn = (at: number): boolean => at === chosen || this.random() < 0.5 / parts.length;
    return this.candidate(
      parts.map((part, at) => (isDrawn(at) ? this.sample(this.slots[at]!, heat) : part)),
    );
  }

  /** From now on a call takes only a generator's first items. False if that changes nothing. */
  takeFirstItems(): boolean {
    const before = this.shorten;
    return (this.shorten = this.signature.firstItems) !== before;
  }

  private sample(slot: Slot, heat: number): Sample {
    const { call } = this.signature;
    this.sampler.heat = heat;
    return this.sampler.slot(slot, call.slots.includes(slot) ? call : undefined);
  }

  private candidate(parts: Sample[]): Candidate {
    const { before, call } = this.signature;
    const imports = new Set([call.imports, ...parts.flatMap((part) => part.imports)]);
    const statements = parts.slice(0, before.length).map((part) => part.at(0));
    const whole = call.write(parts.slice(before.length).map((part, position) => part.at(position)));
    return {
      setup: [...imports, ...statements].filter(Boolean).join('\n'),
      call: this.shorten?.(whole) ?? whole,
      origin: 'made-up',
      cost: sum(parts.map(({ cost }) => cost)),
      parts,
    };
  }
}
