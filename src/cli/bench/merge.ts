import { mergeFolders } from '../../bench/folder/merge';
import { writeReports } from '../../bench/report/write';
import { conclude } from './conclude';
import type { GateFlags } from './flags';
import { withProgressBar } from './progress-bar';

export interface MergeFlags extends GateFlags {
  out: string;
  partial?: boolean;
}

export async function merge(dirs: string[], flags: MergeFlags): Promise<void> {
  const summary = await withProgressBar(async (watching) => {
    const folder = await mergeFolders(dirs, flags.out, flags.partial);
    return writeReports(folder, watching).finally(() => folder.close());
  });
  await conclude(summary, flags, flags.out);
}
