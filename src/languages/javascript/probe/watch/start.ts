import { syncBuiltinESMExports } from 'node:module';
import vm from 'node:vm';
import type { ProbeRequest } from '../../../protocol';
import { withOwnBuiltins } from '../builtins';
import type { Meter } from '../meter';
import { moveCalendar } from './calendar';
import { PHASES, watchChance, type Realm } from './chance';
import { watchEffects } from './effects';
import { Teller } from './teller';

let watching: { teller: Teller; look: () => void } | null | undefined;

/** A sandbox, such as Jest's, has a `Date` and a `Math` of its own. */
function inEachRealm(prepare: (realm: Realm) => void): void {
  const prepared = new WeakSet<object>();
  prepare(globalThis);
  vm.createContext = new Proxy(vm.createContext, {
    apply(create, self, given: unknown[]) {
      const context = Reflect.apply(create, self, given) as vm.Context;
      // A sandbox that was handed these has the ones that are prepared already.
      const { Date, Math } = Object.getOwnPropertyDescriptors(given[0] ?? {}) as Partial<Realm>;
      if (!prepared.has(context) && !Date && !Math) {
        prepare(vm.runInContext('this', context) as Realm);
      }
      prepared.add(context);
      return context;
    },
  });
}

/**
 * Starts the watchers that a request asks for, in this thread. It must come before the project
 * loads, because modules take functions as they do. A forked process's lines are in no trace.
 */
export function startWatching(request: ProbeRequest, forked = false): void {
  if (watching !== undefined) return;
  watching = null;
  if (request.variation > 0) inEachRealm(moveCalendar(request.variation));
  if (request.watch) {
    const teller = new Teller(request);
    watching = { teller, look: watchEffects(teller) };
    inEachRealm(watchChance(teller, !forked));
  }
  if (request.watch || request.variation > 0) syncBuiltinESMExports();
}

/** Tells of what native code has done since the last look. */
export const lookForEffects = (): void => watching?.look();

/** Whether the program has had no side effect so far. */
export const isHarmless = (request: ProbeRequest): boolean =>
  watching ? withOwnBuiltins(() => watching!.teller.effects() === 0) : request.harmless;

/** `meter`, with the watchers started and told when the call begins and ends. */
export function watchedMeter(request: ProbeRequest, meter: Meter): Meter {
  startWatching(request);
  if (!watching) return meter;
  const { teller, look } = watching;
  return {
    ...meter,
    begin() {
      teller.note(PHASES.begun);
      meter.begin();
    },
    end(ending) {
      meter.end(ending);
      teller.note(PHASES.ended);
      look();
    },
  };
}
