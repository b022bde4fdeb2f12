import { aroundNewDate, type Realm } from './chance';

const DAY = 86_400;
/** For each variation: a year, a month and two weekdays on, and round the clock by 7:13:17. */
const STEP = { days: 401, seconds: 25_997 };

/** Moves the date, for a run that looks for what it decides. Gives what to do for each realm. */
export function moveCalendar(variation: number): (realm: Realm) => void {
  const today = new Date();
  const second = today.getHours() * 3600 + today.getMinutes() * 60 + today.getSeconds();
  // The time of day wraps round, so that it never carries into the weekday.
  const turned = ((second + variation * STEP.seconds) % DAY) - second;
  const shift = (variation * STEP.days * DAY + turned) * 1000;
  const { now } = Date;
  const moved = (): number => now() + shift;
  return (realm) => {
    realm.Date.now = new Proxy(realm.Date.now, { apply: moved });
    aroundNewDate(realm, () => [moved()]);
  };
}
