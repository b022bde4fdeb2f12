import { expect, test, vi } from 'vitest';
import { TimeShare, unshared, type Shared } from '../../src/review/versions/shared';
import { comparedOnce } from '../../src/review/workloads/found-tests';

/** Work that takes so many seconds of a clock that stands still otherwise. */
function stoppedClock(): (seconds: number) => () => Promise<number> {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  return (seconds) => () => Promise.resolve((now += seconds * 1000));
}

test('what a function leaves of the time goes to later ones, and each gets the least', async () => {
  const taking = stoppedClock();
  const share = new TimeShare(60, { least: 3, most: 30 });
  const offered: number[] = [];
  for (const [at, seconds] of [0, 12, 100, 0, 0].entries()) {
    share.nextTurn(5 - at);
    offered.push(share.seconds);
    await share.spend(taking(seconds));
  }
  expect(offered).toEqual([20, 24, 24, 3, 3]);
});

test('once the time for tests is used up, a known one still counts and a new one is refused', async () => {
  const taking = stoppedClock();
  const testing = new TimeShare(10, { least: 0, most: 10 });
  const shared: Shared = {
    done: { old: new Map(), new: new Map() },
    time: { testing, growing: unshared(1), timing: unshared(1) },
  };
  const compare = async (id: string) => comparedOnce({ shared }, id, taking(11));
  expect([await compare('a'), await compare('a')]).toEqual([11_000, 11_000]);
  await expect(compare('b')).rejects.toThrow('The time for tests was used up.');
});
