/** Installs the tools that the tests drive: `npx tsx scripts/tools/install.ts [editor|other]`. */
import { browserPath } from './browser';
import { codeServer } from './editor';
import { ENVIRONMENTS, pythonWith } from './environments';
import { gdbPath } from './gdb';
import { smallModel } from './model';
import { modelRuntime } from './model-runtime';
import { devPython } from './python';
import { PYTHON_VERSIONS, pythonOf } from './pythons';

export async function installTools(tests: 'editor' | 'other'): Promise<void> {
  devPython();
  browserPath();
  if (tests === 'editor') {
    codeServer();
    gdbPath();
  } else {
    for (const version of PYTHON_VERSIONS) pythonOf(version);
    for (const requirements of Object.values(ENVIRONMENTS)) pythonWith(requirements);
    await Promise.all([smallModel(), modelRuntime()]);
  }
}

async function main(only?: string): Promise<void> {
  for (const tests of ['editor', 'other'] as const)
    if (only === undefined || only === tests) await installTools(tests);
}

if (process.argv[1] === __filename) void main(process.argv[2]);
