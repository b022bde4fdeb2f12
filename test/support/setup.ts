/** Runs before each file of tests. A worker runs many files, and each must find it as the first did. */
import { mkdirSync, readdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, inject, vi } from 'vitest';
import { setCertificatesAside } from '../../scripts/tools/certificates';
import { afterFile } from './after-file';

/** What the probes compile is kept from one file to the next. Replies and consent are not. */
const COMPILED = ['python', 'javascript', 'compiled'];

setCertificatesAside();

fc.configureGlobal({ seed: Number(process.env.FORETRACE_SEED ?? 20261225) });

// No test may read or fill the developer's own cache, or see their key.
const cache = path.join(inject('caches'), String(process.pid));
mkdirSync(cache, { recursive: true });
process.env.FORETRACE_CACHE_DIR = cache;
delete process.env.FORETRACE_API_KEY;

const environment = { ...process.env };

afterAll(async () => {
  vi.useRealTimers().restoreAllMocks().unstubAllGlobals().unstubAllEnvs();
  for (const name of Object.keys(process.env)) if (!(name in environment)) delete process.env[name];
  Object.assign(process.env, environment);
  for (const name of readdirSync(cache).filter((name) => !COMPILED.includes(name)))
    rmSync(path.join(cache, name), { recursive: true, force: true });
  for (const step of afterFile.splice(0)) await step();
});
