import type { Command } from 'commander';
import { withOutputFlags, type OutputFlags } from '../flags';

export function register(program: Command): void {
  const command = program
    .command('show')
    .description('print or convert a saved run, study, review or benchmark; no code runs')
    .argument('<file>', 'an .ftrace, .ftstudy or .ftreview file, or the folder of a benchmark');
  withOutputFlags(command).action(async (file: string, flags: OutputFlags) =>
    (await import('../show')).show(file, flags),
  );
}
