import path from 'node:path';
import * as vscode from 'vscode';
import { FILES } from '../../bench/folder/plan';
import { BENCHMARK } from '../../bench/kind';
import { readCase } from '../../bench/report/benchmark';
import { BenchMessage } from '../../bench/report/messages';
import type { Benchmark } from '../../bench/report/view';
import { PageMessage } from '../../document/messages';
import type { EditorContext } from '../context';
import { goToLine } from '../overlay/commands';
import { withFolder } from '../results/read';
import { openResult, type Controls, type Opened } from '../results/viewer';

/**
 * `uri` is a benchmark's folder, or its bench.json. The page is drawn anew from the folder's data:
 * its own report.html could hold any script.
 */
export async function openBenchmark(_: EditorContext, uri?: vscode.Uri): Promise<void> {
  const [picked] = uri
    ? [uri]
    : ((await vscode.window.showOpenDialog({
        title: "Open a benchmark's folder",
        canSelectFolders: true,
        canSelectFiles: false,
      })) ?? []);
  if (picked === undefined) return;
  const isPlan = path.posix.basename(picked.path) === FILES.plan;
  await openResult(BENCHMARK, isPlan ? picked : vscode.Uri.joinPath(picked, FILES.plan));
}

/** Lays the case that is open on the page over its code. */
export function controls(context: EditorContext, { uri, moveAside }: Opened<Benchmark>): Controls {
  let open: BenchMessage | undefined;
  const receive = async (posted: unknown): Promise<void> => {
    const message = BenchMessage.or(PageMessage).safeParse(posted).data;
    if (message && 'variant' in message) open = message;
    if (!open || (message?.type !== 'show-case' && message?.type !== 'reveal')) return;
    const { id, variant, prediction } = open;
    const run = await withFolder(BENCHMARK, uri, (dir) => readCase(dir, id, variant));
    const model = run.predictions[prediction]?.model;
    if (message.type === 'show-case' || context.current.run?.id !== run.id) {
      await context.current.showImported(run, model);
      await moveAside();
    }
    if (message.type === 'reveal') await goToLine(context, run, message.file, message.line);
  };
  return { receive };
}
