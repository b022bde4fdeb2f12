import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    caches: string;
  }
}

/** Makes the folder that holds each worker's cache, for one run of the tests. */
export default function setup(project: TestProject): () => void {
  const caches = mkdtempSync(path.join(tmpdir(), 'foretrace-test-cache-'));
  project.provide('caches', caches);
  return () => rmSync(caches, { recursive: true, force: true, maxRetries: 5 });
}
