import type * as vscode from 'vscode';
import type { Benchmark } from '../../bench/report/view';
import type { EditorContext } from '../context';

export function register(context: EditorContext): void {
  context.command('foretrace.benchmark', async (suite?: vscode.Uri) =>
    (await import('./run')).benchmark(context, suite),
  );
  context.command('foretrace.openBenchmark', async (uri?: vscode.Uri) =>
    (await import('./report')).openBenchmark(uri),
  );
  context.results.addControls<Benchmark>('benchmark', async (opened) =>
    (await import('./report')).controls(context, opened),
  );
}
