/** Finds the interpreter behind an installed Jupyter kernel, without starting any process. */
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as z from 'zod';
import { orNothing } from '../../../core/errors';
import { canRun, type System } from '../../../host/programs';

const KernelSpec = z.object({ argv: z.array(z.string()) });

/** Every environment gives its own kernel such a name, so it says nothing of which is meant. */
export const isGenericKernel = (name = 'python'): boolean => /^python[23]?$/i.test(name);

/** Where Jupyter looks, in its order. */
function dataFolders({ platform, env }: System): string[] {
  const under = (folder: string | undefined, name = 'jupyter'): string | undefined =>
    folder && path.join(folder, name);
  const user =
    platform === 'win32'
      ? under(env.APPDATA)
      : platform === 'darwin'
        ? under(homedir(), 'Library/Jupyter')
        : under(env.XDG_DATA_HOME || path.join(homedir(), '.local/share'));
  const shared = platform === 'win32' ? [env.PROGRAMDATA] : ['/usr/local/share', '/usr/share'];
  return [
    ...(env.JUPYTER_PATH?.split(path.delimiter) ?? []),
    ...[env.VIRTUAL_ENV, env.CONDA_PREFIX].map((prefix) => under(prefix, 'share/jupyter')),
    env.JUPYTER_DATA_DIR || user,
    ...shared.map((folder) => under(folder)),
  ].flatMap((folder) => folder || []);
}

/** Undefined if it is not installed, or starts through something other than its own Python. */
export function pythonOfKernel(name: string, system: System = process): string | undefined {
  if (!/^\w[\w.-]*$/.test(name)) return undefined;
  const [command] = dataFolders(system).flatMap((folder) => {
    const file = path.join(folder, 'kernels', name.toLowerCase(), 'kernel.json');
    return orNothing(() => KernelSpec.parse(JSON.parse(readFileSync(file, 'utf8'))).argv[0]) ?? [];
  });
  const isPython = command !== undefined && /^(python|pypy)/i.test(path.basename(command));
  return isPython && path.isAbsolute(command) && canRun(command) ? command : undefined;
}
