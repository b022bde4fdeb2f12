import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';

export const fixture = (name: string): string => path.join(__dirname, '../fixtures/formats', name);

/** Fills a workspace's storage as 0.1.0 did, with one result of each kind and a recorded suite. */
export function storeAsFirstRelease(dir: string): void {
  const { id, createdAt, target } = JSON.parse(readFileSync(fixture('run-1.ftrace'), 'utf8'));
  const places = {
    'run-1.ftrace': `runs/${id}.ftrace`,
    'review-1.ftreview': 'reviews/20260101120000000/old.ftreview',
    'cliff-1.ftstudy': 'studies/3f2a/cliff-count.ftstudy',
    'bench-1': 'benchmarks/8c52d78c',
    'suite-1.jsonl': 'benchmarks/77aa01/project.jsonl',
  };
  for (const [name, place] of Object.entries(places))
    cpSync(fixture(name), path.join(dir, place), { recursive: true });
  const entry = { id, createdAt, target, models: [], summary: '' };
  writeFileSync(path.join(dir, `runs/${id}.json`), JSON.stringify(entry));
}
