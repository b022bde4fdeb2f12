/** All that a search is to try, from the code and the inputs that are known to be valid. */
import path from 'node:path';
import { splitLines } from '../../core/format';
import { interleaved } from '../../core/lists';
import type { Source } from '../../core/outline';
import { seededRandom } from '../../core/random';
import type { Datum } from '../../languages/inputs';
import type { Syntax } from '../../languages/language';
import type { Trial } from '../../languages/trial';
import type { Operand } from '../behaviour/operands';
import { keyOf, SIDES, type Both, type Input, type Side } from '../format';
import { changedConstants, changedFunctions, changedLines } from '../versions/changes';
import type { FilePair, Versions } from '../versions/types';
import { Callees } from './callees';
import { contractsFor } from './contracts';
import { Domain } from './domain';
import { InputMaker } from './inputs';
import { deepLadders, fractionLadders, longLadders, numberLadders } from './ladders';
import type { Ladder } from './ladders';
import { mayRemember, Memory } from './memory';
import { odditiesOf } from './oddities';
import { Places } from './places';
import { Scope } from './scope';
import { Sequences, subjectIn } from './sequences';
import { readInput } from './slots';
import { Steering } from './steering';
import { textsIn } from './texts';
import { smallInput } from './variations';
import { Widenings, type Probe } from './widenings';
import { wordsFrom } from './words';

export interface Plan {
  maker: InputMaker;
  /** These run before the strangers, which are judged by them. */
  probes: Probe[];
  strangers: Input[];
  /** Those with code of the search's own, which are neither varied nor shrunk. */
  composed: Input[];
  ladders: Ladder[];
  /** The call gives nothing, so even a long input's arguments must be read back. */
  isCommand: boolean;
  /** For a new version that may remember earlier calls. */
  memory?: Memory;
}

export interface Base {
  input: Input;
  /** Undefined for one that has not run. */
  trials?: Both<Trial>;
  operands?: readonly Operand[];
}

/** A seed that takes longer than this is made small before it is varied. */
const COSTLY_SECONDS = 0.005;
const MOST = { strangers: 90, basesOfStrangers: 3, baseChars: 2000, subjects: 2, files: 2 };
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

/** None unless an input has a text, since finding them reads other files. */
function wordsFor(
  bases: readonly Base[],
  pairs: readonly FilePair[],
  { projects }: Versions,
  syntax: Syntax,
): string[] {
  const examples = bases
    .flatMap(({ input }) => textsIn(readInput(input, syntax.inputs)))
    .map(({ value }) => value);
  if (examples.length === 0) return [];
  const changed = pairs
    .map((pair) => ({ pair, functions: changedFunctions(pair, syntax) }))
    .filter(({ functions }) => functions.length > 0)
    .slice(0, MOST.files);
  const constantsOf = (side: Side): Datum[] =>
    changed.flatMap(({ pair, functions }) => {
      const project = projects[side];
      const file = pair === pairs[0] ? project.file : path.resolve(project.root, pair.file[side]);
      const overrides = { ...project.overrides, [file]: pair.text[side] };
      const names = functions.map(({ name }) => name);
      return syntax.findReached({ ...project, file, overrides }, names);
    });
  const code = changed.flatMap(({ pair, functions }) =>
    functions.flatMap((one) =>
      SIDES.map((side) => one[side] && pair.text[side].slice(one[side].from, one[side].to)),
    ),
  );
  return wordsFrom(SIDES.map(constantsOf), code.join('\n'), examples);
}

const newLinesOf = ({ text }: FilePair): string[] => {
  const lines = splitLines(text.new);
  return [...changedLines(text).new].map((line) => lines[line - 1]!);
};

export function planSearch(
  bases: readonly Base[],
  { count, seed }: { count: number; seed: number },
  code: {
    domain: Domain;
    versions: Versions;
    syntax: Syntax;
    /** The given calls act outside their process, so no method is called that they do not call. */
    hasEffects: boolean;
    loaded: (side: Side) => ReadonlyMap<string, Source>;
  },
): Plan {
  const { domain, versions, syntax, loaded } = code;
  const pairs = versions.pairs.filter(({ file }, at) => at === 0 || loaded('new').has(file.new));
  const constants = changedConstants(pairs, syntax);
  const [steering, widenings] = [new Steering(pairs, syntax, loaded), new Widenings(domain)];
  const misses = ({ trials }: Base): number =>
    Number(trials !== undefined && !steering.routeOf(trials).some(({ isChanged }) => isChanged));
  const seeds = bases
    .toSorted((a, b) => misses(a) - misses(b))
    .map(({ input, trials, operands }) => ({
      ...{ input, trials, operands },
      costly: trials ? Math.max(trials.old.seconds, trials.new.seconds) > COSTLY_SECONDS : false,
    }));
  const { places } = domain;
  const { text } = pairs[0]!;
  const scope = new Scope(places, versions.projects.old.language, [text.old, text.new]);
  const subjects = seeds
    .flatMap(({ input, trials, operands = [], costly }) => {
      const subject = trials && !code.hasEffects && subjectIn(input, trials.old, operands, scope);
      if (!subject) return [];
      return costly ? { ...subject, input: smallInput(subject.input, syntax.inputs) } : subject;
    })
    .slice(0, MOST.subjects);
  const sequences = subjects.map((subject) => new Sequences(subject, scope, seededRandom(seed)));
  const words = wordsFor(bases, pairs, versions, syntax);
  const guide = { domain, widenings, steering, words, sequences };
  const maker = new InputMaker(seeds, constants, syntax.inputs, seed, guide);
  for (const { input, trials, costly } of seeds) if (trials && !costly) maker.learn(input, trials);

  const short = maker.bases
    .filter((base) => keyOf(base).length <= MOST.baseChars)
    .slice(0, MOST.basesOfStrangers);
  const odd = short.map((base) => widenings.strangers(base));
  const result = seeds.find(({ trials }) => trials)?.trials?.old.result;
  const [isText, held] = [/^["']/.test(String(result)), subjects.map(({ input }) => input)];
  const newLines = pairs.flatMap(newLinesOf);
  const long = (): Ladder[] => [
    ...longLadders(maker.bases, isSpread(), places),
    ...deepLadders(short, places),
  ];
  const isSpread = (): boolean => pairs.some((pair) => spreads(pair, syntax));
  return {
    maker,
    probes: odd.flatMap(({ probes }) => probes),
    strangers: interleaved(odd.map(({ inputs }) => inputs)).slice(
      0,
      Math.min(count, MOST.strangers),
    ),
    composed: short.flatMap((base) => [
      ...contractsFor(base, scope),
      ...odditiesOf(base, newLines.join('\n'), places),
    ]),
    isCommand: syntax.inputs.specials.nothing.includes(String(result)),
    memory: mayRemember(newLines) ? new Memory(domain, scope, constants, held) : undefined,
    ladders: [
      ...numberLadders(maker.bases, constants, places),
      ...(isText ? short.slice(0, 1).flatMap((base) => fractionLadders(base, places)) : []),
      ...(count < LEAST_FOR_LONG ? [] : long()),
    ],
  };
}
