import type { Notation } from '../judgement';
import type { Place } from '../step';
import { alignRest } from './align-rest';
import {
  goesOnAfterLoop,
  MOST_FORGIVEN,
  omittedRow,
  realRows,
  type Asked,
  type Row,
} from './asked';

export interface Alignment {
  rows: Row[];
  /** Where the two first differ: indexes into the asked and the predicted steps. */
  parting: { actual: number; predicted: number } | null;
  /** Predicted steps too far past the end to be given rows. */
  surplus: number;
}

/** One way of reading the predicted steps so far as the real ones. */
interface Reading {
  /** How many real steps it accounts for. */
  at: number;
  /** How much it has to forgive. */
  cost: number;
  row: Row | null;
  earlier: Reading | null;
}

/**
 * Whether a line is notation depends on what was running, and often cannot be told until later
 * lines are seen. So every possible reading is followed at once, for as long as one is left. What
 * remains after that is aligned by longest common subsequence.
 */
export function align(
  asked: Asked,
  listed: readonly (Place | null)[],
  brokenOff: boolean,
): Alignment {
  const length = asked.moments.length - 1;
  let readings: Reading[] = [{ at: 0, cost: 0, row: null, earlier: null }];
  let index = 0;
  let before: Place | null = null;
  for (; index < listed.length; index++) {
    if (asked.cut && readings.some(({ at }) => at === length)) break;
    const place = listed[index]!;
    const next = place === null ? [] : advance(asked, readings, place, index, before);
    if (next.length === 0) break;
    readings = next;
    if (!asked.code.isNotCode(place)) before = place;
  }

  let best = readings.reduce((a, b) => (b.at > a.at ? b : a));
  const stoppedAt = listed[index] ?? null;
  if (
    best.row?.notation === 'still-running' &&
    stoppedAt !== null &&
    asked.rules.callsAgain(best.at, stoppedAt, before)
  ) {
    // The caller's line was a step after all, and so it is where the two part.
    [index, best] = [best.row.predicted!, best.earlier!];
  }
  const leftOver = index < listed.length;
  if (leftOver || !brokenOff) {
    const upcoming = listed[index] ?? null;
    while (goesOnAfterLoop(asked, best.at, upcoming)) best = omitTest(asked, best);
  }
  const rows = rowsOf(best);
  if (best.at === length && (asked.cut || !leftOver)) return { rows, parting: null, surplus: 0 };

  // Asked for the first N steps, a reply that spends some of its N on notation has still answered.
  const spent = asked.cut
    ? listed.length >= length && best.at * 2 >= length
    : listed.length === asked.ask && best.at * 2 >= asked.ask;
  if (!leftOver && (brokenOff || spent)) {
    return {
      rows: [...rows, ...realRows(asked, best.at, 'unanswered')],
      parting: null,
      surplus: 0,
    };
  }
  const parting = { actual: best.at, predicted: index };
  const rest = alignRest(asked, listed, parting, brokenOff);
  return { rows: [...rows, ...rest.rows], parting, surplus: rest.surplus };
}

/** A stretch of a predicted list that reads as the first `steps` of the asked ones. */
export interface Stretch {
  /** The index after its last entry. */
  end: number;
  steps: number;
  rows: () => Row[];
}

/** Every such stretch that starts at `from`, the shortest first. */
export function stretchesOf(
  asked: Asked,
  listed: readonly (Place | null)[],
  from: number,
): Stretch[] {
  const stretches: Stretch[] = [];
  let readings: Reading[] = [{ at: 0, cost: 0, row: null, earlier: null }];
  let before: Place | null = null;
  for (let index = from; index < listed.length; index++) {
    const place = listed[index]!;
    readings = place === null ? [] : advance(asked, readings, place, index, before);
    if (place === null || readings.length === 0) break;
    if (!asked.code.isNotCode(place)) before = place;
    let best = readings.reduce((a, b) => (b.at > a.at ? b : a));
    while (asked.moments[best.at]!.lastTest) best = omitTest(asked, best);
    stretches.push({ end: index + 1, steps: best.at, rows: () => rowsOf(best) });
  }
  return stretches;
}

function advance(
  asked: Asked,
  readings: Reading[],
  place: Place,
  index: number,
  previous: Place | null,
): Reading[] {
  const { moments, rules } = asked;
  const repeat = place === previous;
  const cheapest = new Map<number, Reading>();
  const offer = (earlier: Reading, actual: number | null, notation?: Notation): void => {
    const at = earlier.at + (actual === null ? 0 : 1);
    const cost = earlier.cost + (notation ? 1 : 0);
    if (cost >= (cheapest.get(at)?.cost ?? Infinity)) return;
    const kind = actual === null ? 'forgiven' : 'match';
    const real = actual === null ? place : moments[actual]!.next;
    const row: Row = { kind, place: real, actual, predicted: index, ...(notation && { notation }) };
    cheapest.set(at, { at, cost, row, earlier });
  };
  for (const start of readings) {
    for (let reading = start; ; reading = omitTest(asked, reading)) {
      const { next, lastTest } = moments[reading.at]!;
      if (rules.names(place, next))
        offer(reading, reading.at, place === next ? undefined : 'continuation-line');
      const notation =
        !rules.callsAgain(reading.at, place, previous) && rules.before(reading.at, place, repeat);
      // Notation that fits anywhere is no reason to think that a loop has been left.
      if (notation && (reading === start || rules.before(start.at, place, repeat) === null)) {
        offer(reading, null, notation);
      }
      if (reading.at === moments.length - 1 && asked.cut && reading !== start) {
        cheapest.set(reading.at, reading);
      }
      if (!lastTest) break;
    }
  }
  return [...cheapest.values()];
}

function omitTest(asked: Asked, earlier: Reading): Reading {
  const row = omittedRow(asked, earlier.at);
  return { at: earlier.at + 1, cost: earlier.cost + 1, row, earlier };
}

function rowsOf(last: Reading): Row[] {
  const rows: Row[] = [];
  let inARow = 0;
  for (let reading: Reading | null = last; reading?.row; reading = reading.earlier) {
    inARow = reading.row.actual === null ? inARow + 1 : 0;
    if (inARow <= MOST_FORGIVEN) rows.push(reading.row);
  }
  return rows.reverse();
}
