/** All that a search is to try, from the code and the inputs that are known to be valid. */
import { interleaved } from '../../core/lists';
import type { Source } from '../../core/outline';
import type { Syntax } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import { keyOf, type Both, type Input, type Side } from '../format';
import { changedConstants, changedFunctions, changedLines } from '../versions/changes';
import type { FilePair, Versions } from '../versions/types';
import { Callees } from './callees';
import { Domain } from './domain';
import { InputMaker } from './inputs';
import { longLadders, numberLadders, type Ladder } from './ladders';
import { Places } from './places';
import { Steering } from './steering';
import { Widenings, type Probe } from './widenings';

export interface Plan {
  maker: InputMaker;
  /** These run before the strangers, which are judged by them. */
  probes: Probe[];
  strangers: Input[];
  ladders: Ladder[];
}

export interface Base {
  input: Input;
  /** Undefined for one that has not run. */
  trials?: Both<Trial>;
}

/** A seed that takes longer than this is made small before it is varied. */
const COSTLY_SECONDS = 0.005;
const MOST = { strangers: 90, basesOfStrangers: 3, baseChars: 2000 };
/** A smaller search than this is meant to be quick, and tries no long input. */
const LEAST_FOR_LONG = 100;

export function domainOf(examples: readonly Input[], versions: Versions, syntax: Syntax): Domain {
  const { pairs, projects } = versions;
  const changed = pairs.flatMap((pair) => changedFunctions(pair, syntax).map(({ name }) => name));
  const callees = new Callees(projects.old, pairs, syntax, new Set(changed));
  return new Domain(new Places(syntax.inputs, callees), examples);
}

/** Whether a changed line spreads something into a call's arguments. */
function spreads({ text }: FilePair, { inputs }: Syntax): boolean {
  if (inputs.specials.tooManyArguments === undefined) return false;
  const lines = changedLines(text).new;
  return inputs
    .findWritten(text.new)
    .calls.flatMap((call) => call.arguments)
    .some(
      ({ isSpread, from }) => isSpread && lines.has(text.new.slice(0, from).split('\n').length),
    );
}

export function planSearch(
  bases: readonly Base[],
  { count, seed }: { count: number; seed: number },
  code: {
    domain: Domain;
    pairs: readonly FilePair[];
    syntax: Syntax;
    loaded: (side: Side) => ReadonlyMap<string, Source>;
  },
): Plan {
  const { domain, syntax, loaded } = code;
  const pairs = code.pairs.filter(({ file }, at) => at === 0 || loaded('new').has(file.new));
  const constants = changedConstants(pairs, syntax);
  const [steering, widenings] = [new Steering(pairs, syntax, loaded), new Widenings(domain)];
  const misses = ({ trials }: Base): number =>
    Number(trials !== undefined && !steering.routeOf(trials).some(({ isChanged }) => isChanged));
  const seeds = bases
    .toSorted((a, b) => misses(a) - misses(b))
    .map(({ input, trials }) => ({
      ...{ input, trials },
      costly: trials ? Math.max(trials.old.seconds, trials.new.seconds) > COSTLY_SECONDS : false,
    }));
  const guide = { domain, widenings, steering };
  const maker = new InputMaker(seeds, constants, syntax.inputs, seed, guide);
  for (const { input, trials, costly } of seeds) if (trials && !costly) maker.learn(input, trials);

  const odd = maker.bases
    .filter((base) => keyOf(base).length <= MOST.baseChars)
    .slice(0, MOST.basesOfStrangers)
    .map((base) => widenings.strangers(base));
  const { places } = domain;
  const isSpread = (): boolean => pairs.some((pair) => spreads(pair, syntax));
  return {
    maker,
    probes: odd.flatMap(({ probes }) => probes),
    strangers: interleaved(odd.map(({ inputs }) => inputs)).slice(
      0,
      Math.min(count, MOST.strangers),
    ),
    ladders: [
      ...numberLadders(maker.bases, constants, places),
      ...(count < LEAST_FOR_LONG ? [] : longLadders(maker.bases, isSpread(), places)),
    ],
  };
}
