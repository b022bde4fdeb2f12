import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { median } from '../../src/core/numbers';
import { pythonSyntax } from '../../src/languages/python/syntax';
import { startSession, type Session } from '../../test/editor/support/session';
import type { BenchRow } from './row';
import { medianSeconds } from './timing';

const LINES = 10_000;

const moduleOf = (lines: number): string =>
  Array.from(
    { length: lines / 5 },
    (_, n) => `def f${n}(xs):\n    if xs:\n        return xs[0] + ${n}\n    return 0\n\n`,
  ).join('');

/** Loading the bundle and running `activate`, each time in a new extension host. */
async function activationSeconds(session: Session): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < 5; round++) {
    if (round > 0) await session.reload();
    times.push(
      await session.driver.evaluate(async (vscode) => {
        // Lets the window finish starting, and collects that garbage, so that neither is counted.
        await vscode.commands.getCommands();
        await new Promise((resolve) => setTimeout(resolve, 3000));
        process.getBuiltinModule('node:v8').setFlagsFromString('--expose-gc');
        (process.getBuiltinModule('node:vm').runInNewContext('gc') as () => void)();
        await new Promise((resolve) => setTimeout(resolve, 500));
        const extension = vscode.extensions.getExtension('foretrace.foretrace')!;
        if (extension.isActive) throw new Error('Foretrace was active before it was needed.');
        const before = process.cpuUsage();
        await extension.activate();
        const { user, system } = process.cpuUsage(before);
        return (user + system) / 1e6;
      }),
    );
  }
  return median(times);
}

/** The longest that the extension host could not answer while keys were being pressed. */
async function longestStall(session: Session): Promise<number> {
  const { page, driver, folder } = session;
  const file = path.join(folder, 'long.py');
  writeFileSync(file, moduleOf(LINES));
  await driver.evaluate(async (vscode, file) => {
    await vscode.window.showTextDocument(vscode.Uri.file(file), {
      selection: new vscode.Range(3, 12, 3, 12),
    });
  }, file);
  await page.locator('.codelens-decoration a').first().waitFor();
  await driver.evaluate((_, __, kept) => {
    kept.delays = process
      .getBuiltinModule('node:perf_hooks')
      .monitorEventLoopDelay({ resolution: 1 });
    (kept.delays as { enable(): void }).enable();
  });
  // A slow typist, whose pauses are long enough for the editor to ask for lenses.
  await page.keyboard.type('1234567890123456', { delay: 400 });
  return driver.evaluate((_, __, kept) => (kept.delays as { max: number }).max / 1e9);
}

function finding(lines: number): () => unknown {
  const text = moduleOf(lines);
  let edits = 0;
  return () => pythonSyntax.findFunctions(`${text}# ${edits++}\n`, 'long.py');
}

export async function bench(): Promise<BenchRow[]> {
  const row = (
    work: string,
    ours: number,
    peer: string,
    theirs: number,
    goal: number,
  ): BenchRow => ({
    work,
    ours,
    peer,
    theirs,
    goal,
    unit: 'seconds',
  });
  const { long, short } = await medianSeconds(
    { long: finding(LINES), short: finding(LINES / 10) },
    9,
  );
  const growth = row(
    'Finding the functions in 10,000 lines',
    long,
    'the same in 1,000 lines',
    short,
    12,
  );
  const session = await startSession();
  try {
    return [
      row(
        "Activation, in the extension host's processor time",
        await activationSeconds(session),
        'the budget',
        0.1,
        1,
      ),
      row(
        'Longest stall of the extension host while typing in 10,000 lines',
        await longestStall(session),
        'a long task, as browsers define it',
        0.05,
        1,
      ),
      growth,
    ];
  } finally {
    await session.close();
  }
}
