import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll } from 'vitest';
import { setCertificatesAside } from '../../scripts/tools/certificates';

setCertificatesAside();

fc.configureGlobal({ seed: Number(process.env.FORETRACE_SEED ?? 20261225) });

// No test may read or fill the developer's own cache, or see their key.
const cache = mkdtempSync(path.join(tmpdir(), 'foretrace-test-cache-'));
process.env.FORETRACE_CACHE_DIR = cache;
delete process.env.FORETRACE_API_KEY;
afterAll(() => rmSync(cache, { recursive: true, force: true }));
