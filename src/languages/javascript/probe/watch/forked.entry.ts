/** Runs first in each process that the program forks while it is watched. */
import { readFileSync } from 'node:fs';
import type { ProbeRequest } from '../../../protocol';
import { FORKED } from './effects';
import { startWatching } from './start';

const requestFile = process.env[FORKED];
if (requestFile !== undefined) {
  // The program sees neither the variable nor the flag that loads this file.
  delete process.env[FORKED];
  process.execArgv.splice(process.execArgv.indexOf(__filename) - 1, 2);
  startWatching(JSON.parse(readFileSync(requestFile, 'utf8')) as ProbeRequest, true);
}
