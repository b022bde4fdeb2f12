import fs from 'node:fs';
import { orNothing } from '../../../../core/errors';
import { relativeTo } from '../../../../host/files';
import type { ProbeRequest } from '../../../protocol';
import { rowTitle } from '../../source/test-calls';
import { ID_SEPARATOR } from '../../source/test-ids';
import { now } from '../clock';
import type { Meter } from '../meter';
import type { Probe } from '../probe';
import type { ChosenTest } from './runner';
import { measuredFile, standInFor, watchTest, type Body } from './test-watch';

// Taken now, because a test may mock them.
const { statSync, writeFileSync } = fs;

/** Whether the last test that was due never ended, so that those after it may not have run. */
export const wasCutShort = (dir: string): boolean =>
  statSync(measuredFile(dir), { throwIfNoEntry: false })?.size === 0;

/** The running test's whole name, from node:test's context, Mocha's, or else `expect`. */
function nameOf(self: unknown, [context]: unknown[], nameNow: () => string): string | undefined {
  const { fullName, diagnostic } = Object(context) as { fullName?: string; diagnostic?: unknown };
  if (typeof diagnostic === 'function') return fullName;
  const mocha = (): string => (self as { test: { fullTitle(): string } }).test.fullTitle();
  return orNothing(mocha) ?? orNothing(nameNow);
}

/** The member of `__ft` that measures each of a file's tests in turn, for the `extract` pass. */
export function watchEveryTest(
  probe: Probe,
  meter: Meter,
  test: ChosenTest,
  members: Record<string, unknown>,
): void {
  const { root, dir, options } = probe.request as ProbeRequest<'extract'>;
  const [file, skipped] = [relativeTo(root, test.file), new Set(options.skip)];
  const stopAt = now() + options.seconds * 1000;
  members.test = (body: unknown, title: string, nameNow: () => string): unknown => {
    const id = file + ID_SEPARATOR + title;
    if (typeof body !== 'function') return body;
    if (skipped.has(id) || options.only?.tests.includes(id) === false) return (): void => {};
    return standInFor(body as Body, function (...given) {
      writeFileSync(measuredFile(dir), '');
      if (now() > stopAt) throw new Error('Foretrace begins no more tests.');
      probe.channel.send({ type: 'at', file, test: id });
      const name = options.only && nameOf(this, given, nameNow);
      meter.nextTest?.(name ? file + ID_SEPARATOR + rowTitle(title, name) : id);
      const own: { test?: (body: unknown) => Body } = {};
      watchTest(probe, meter, test, own);
      return Reflect.apply(own.test!(body), this, given);
    });
  };
}
