/** Installs the tools that the tests drive: `npx tsx scripts/tools/install.ts` does all of them. */
import { browserPath } from './browser';
import { codeServer } from './editor';
import { ENVIRONMENTS, pythonWith } from './environments';
import { gdbPath } from './gdb';
import { smallModel } from './model';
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
    await smallModel();
  }
}

if (process.argv[1] === __filename) void installTools('editor').then(() => installTools('other'));
