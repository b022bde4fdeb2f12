import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import * as z from 'zod';
import { RunTarget, type Run } from '../core/run';
import { writeWhole } from '../host/files';
import { readRun, writeRun } from './run-file';

const RunEntry = z.object({
  id: z.string(),
  createdAt: z.string(),
  target: RunTarget,
  models: z.array(z.string()),
  /** One line on how it went, as the caller gave it. */
  summary: z.string(),
});
export type RunEntry = z.infer<typeof RunEntry>;

const MOST_KEPT = 200;

/**
 * A history of runs: a file for each, and a small entry beside it so that listing is quick. With
 * no shared index, several windows can use one folder at once.
 */
export class RunStore {
  constructor(private readonly dir: string) {}

  /** Saves or replaces a run, and drops the oldest ones past the limit. */
  save(run: Run, summary = ''): void {
    const { id, createdAt, target } = run;
    const models = run.predictions.map(({ model }) => model);
    writeRun(this.fileOf(id), run);
    writeWhole(
      this.fileOf(id, 'json'),
      JSON.stringify({ id, createdAt, target, models, summary } satisfies RunEntry),
    );
    for (const old of this.list().slice(MOST_KEPT)) if (old.id !== id) this.remove(old.id);
  }

  /** Newest first. */
  list(): RunEntry[] {
    const names = existsSync(this.dir) ? readdirSync(this.dir) : [];
    return names
      .filter((name) => name.endsWith('.json'))
      .flatMap((name) => this.entry(name) ?? [])
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt));
  }

  load(id: string): Run {
    return readRun(this.fileOf(id));
  }

  remove(id: string): void {
    for (const extension of ['json', 'ftrace']) rmSync(this.fileOf(id, extension), { force: true });
  }

  /** The id may come from a file that someone else made, so it is never used as a path. */
  fileOf(id: string, extension = 'ftrace'): string {
    return path.join(this.dir, `${id.replace(/[^\w-]/g, '_').slice(0, 100)}.${extension}`);
  }

  private entry(name: string): RunEntry | undefined {
    try {
      return RunEntry.parse(JSON.parse(readFileSync(path.join(this.dir, name), 'utf8')));
    } catch {
      // Another window has just removed it, or it is not one of ours.
      return undefined;
    }
  }
}
