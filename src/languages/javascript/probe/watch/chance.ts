import crypto from 'node:crypto';
import fs from 'node:fs';
import { relativeTo } from '../../../../host/files';
import { before } from '../builtins';
import { drawingLibrary, findCallers, writtenLine, type Callers } from './callers';
import type { Teller } from './teller';

/** What the ledger holds once the call has begun, and once it has ended. */
export const PHASES = { begun: 'begun', ended: 'ended' } as const;

type Source = 'random' | 'clock';
export type Realm = typeof globalThis;

/** What these draw is for deadlines, logs and names of their own. */
const OWN_PURPOSES =
  /[\\/]node_modules[\\/](debug|pino|winston|logform|bunyan|log4js|morgan|consola|undici|scheduler|react-dom|lru-cache|graceful-fs|supertest|superagent|source-map)[\\/]|^node:internal\/deps/;
const TIME_WORDS = /now|today|time(?!out)|clock|stamp|elapsed|(?<![a-z])date|Date|moment|uuid|ulid/;
const CRYPTO =
  'randomBytes randomUUID randomInt randomFill randomFillSync generateKey generateKeySync generateKeyPair generateKeyPairSync';
/** Looking at the stack is slow. After so many draws by one library, or in all, only some get it. */
const PATIENCE = { library: 1000, all: 200_000, every: 101 };
const isDue = (count: number, patience: number): boolean =>
  count < patience || count % PATIENCE.every === 0;

/** Libraries time much for themselves, but a function with such a name hands the time back. */
const handsBackTime = ({ libraries }: Callers): boolean =>
  libraries.length === 0 ||
  libraries.some(({ name }) => TIME_WORDS.test(name) || TIME_WORDS.test(name.toLowerCase()));

/** V8 can inline this, unlike a proxy, so that a hot loop pays next to nothing. */
function watched(original: () => number, draws: () => void): () => number {
  const standIn = (): number => (draws(), original());
  // A bound function shows no source, as a built-in does not.
  return Object.defineProperty(standIn.bind(null), 'name', { value: original.name });
}

/** Tells where the program first draws on each source. Gives what to do for each realm. */
export function watchChance(teller: Teller, hasLines: boolean): (realm: Realm) => void {
  const { request } = teller;
  const looks = { random: 0, clock: 0 };

  const byLibrary: Record<string, number> = {};

  const look = teller.quiet((source: Source, handsBack?: (callers: Callers) => boolean) => {
    const library = drawingLibrary();
    if (library !== null) {
      byLibrary[library] = (byLibrary[library] ?? 0) + 1;
      if (OWN_PURPOSES.test(library) || !isDue(byLibrary[library], PATIENCE.library)) return;
    }
    const callers = findCallers(request);
    const { byProgram, byTool, loading, libraries, at } = callers;
    if (!byProgram || byTool || loading || handsBack?.(callers) === false) return;
    if (libraries.some(({ file }) => OWN_PURPOSES.test(file))) return;
    looks[source] = -1;
    const noted = teller.noted();
    if (noted.includes(PHASES.ended)) return;
    const known = hasLines && at !== null && noted.includes(PHASES.begun);
    const line = known && (request.entry?.kind === 'test' ? writtenLine(at) : at.line);
    teller.tell({
      type: 'chance',
      source,
      at: line === false ? null : [relativeTo(request.root, at.file), line],
    });
  });
  const draws = (source: Source, handsBack?: (callers: Callers) => boolean) => (): void => {
    if (looks[source] < 0) return;
    if (isDue(++looks[source], PATIENCE.all)) look(source, handsBack);
  };
  const [random, date, timer] = [draws('random'), draws('clock'), draws('clock', handsBackTime)];

  before(crypto, CRYPTO.split(' '), random);
  const web = Object.getPrototypeOf(crypto.webcrypto) as object;
  before(web, ['getRandomValues', 'randomUUID'], random);
  before(fs, ['mkdtemp', 'mkdtempSync'], random);
  before(fs.promises, ['mkdtemp'], random);
  before(Object.getPrototypeOf(performance) as object, ['now'], timer);
  before(process.hrtime, ['bigint'], timer);
  before(process, ['hrtime', 'uptime', 'cpuUsage'], timer);

  return (realm) => {
    realm.Math.random = watched(realm.Math.random, random);
    realm.Date.now = watched(realm.Date.now, timer);
    aroundNewDate(realm, () => (date(), []));
  };
}

/** Has `new Date()` and `Date()` take their arguments from `moment`. */
export function aroundNewDate(realm: Realm, moment: () => [] | [number]): void {
  const original = realm.Date;
  const standIn: DateConstructor = new Proxy(original, {
    apply: () => String(Reflect.construct(original, moment())),
    construct: (_original, given, target) =>
      Reflect.construct(
        original,
        given.length > 0 ? given : moment(),
        target === standIn ? original : target,
      ) as object,
  });
  realm.Date = original.prototype.constructor = standIn;
}
