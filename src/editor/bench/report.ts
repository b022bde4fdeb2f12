import path from 'node:path';
import * as vscode from 'vscode';
import * as z from 'zod';
import { judgeCaseNamed } from '../../bench/figures/summary';
import { FILES, Folder } from '../../bench/folder/folder';
import { progressText } from '../../bench/runner/progress';
import type { Run } from '../../core/run';
import { SHAKES } from '../../core/variant';
import { labelledRun, renderBenchPage } from '../../bench/report/write';
import type { EditorContext } from '../context';
import { goToLine } from '../overlay/commands';
import { Page } from '../page';

const OpenCase = z.object({
  type: z.enum(['case-opened', 'show-case']),
  id: z.string(),
  variant: z.enum(SHAKES).nullable(),
  prediction: z.number(),
});
const Message = z.union([
  OpenCase,
  z.object({ type: z.literal('reveal'), file: z.string(), line: z.number() }),
]);

let page: Page | undefined;
let shown: { dir: string; open?: z.infer<typeof OpenCase> } | undefined;

/** `uri` is a benchmark's folder, or its bench.json. */
export async function openBenchmark(context: EditorContext, uri?: vscode.Uri): Promise<void> {
  const [picked] = uri
    ? [uri]
    : ((await vscode.window.showOpenDialog({
        title: "Open a benchmark's folder",
        canSelectFolders: true,
        canSelectFiles: false,
      })) ?? []);
  if (picked === undefined) return;
  const { fsPath } = picked;
  await showBenchmark(
    context,
    path.basename(fsPath) === FILES.plan ? path.dirname(fsPath) : fsPath,
  );
}

/** The page is drawn anew from the folder's data: its own report.html could hold any script. */
export async function showBenchmark(context: EditorContext, dir: string): Promise<void> {
  await context.work.run('Opening the benchmark', async ({ signal, onProgress }) => {
    const folder = Folder.read(dir);
    const pieces: string[] = [];
    await renderBenchPage(folder, (html) => pieces.push(html), {
      signal,
      onProgress: (progress) => onProgress(progressText(progress)),
    }).finally(() => folder.close());
    shown = { dir };
    page?.close();
    page = new Page(context, {
      id: 'foretrace.benchmark',
      onMessage: (posted) => receive(context, posted),
    });
    page.show(`Benchmark: ${folder.plan.suite.name}`, pieces.join(''), { focus: true });
  });
}

function runOf(dir: string, { id, variant }: z.infer<typeof OpenCase>): Run {
  const folder = Folder.read(dir);
  try {
    return labelledRun(judgeCaseNamed(folder, id, variant), folder.plan);
  } finally {
    folder.close();
  }
}

async function receive(context: EditorContext, posted: unknown): Promise<void> {
  const message = Message.safeParse(posted).data;
  if (message === undefined || shown === undefined) return;
  if (message.type !== 'reveal') shown.open = message;
  if (message.type === 'case-opened' || shown.open === undefined) return;
  const run = runOf(shown.dir, shown.open);
  const model = run.predictions[shown.open.prediction]?.model;
  if (message.type === 'show-case' || context.current.run?.id !== run.id) {
    await context.current.show(run, { imported: true, save: false, report: false, model });
  }
  if (message.type === 'reveal') await goToLine(context, run, message.file, message.line);
}
