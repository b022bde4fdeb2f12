import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { pythonSyntax } from '../../src/languages/python/syntax';
import { readSource } from '../../src/languages/target';
import { installOnce } from '../tools/cache';
import { devPython } from '../tools/python';

/** Real packages, whose source distributions have their tests. */
export const PACKAGES = [
  'boltons==25.0.0',
  'cachetools==5.5.2',
  'click==8.1.8',
  'jinja2==3.1.6',
  'toolz==1.0.0',
];
const TOOLS = [
  'coverage>=7.10,<8',
  'memray',
  'numpy',
  'polars',
  'py-spy',
  'pytest>=8.4,<9',
  'trio',
];

/** The Python halves of these commands. */
export const SCRIPTS = path.join(__dirname, 'python');

const pythonIn = (dir: string): string => path.join(dir, 'bin/python');

/** An interpreter with the tools that Foretrace is compared with. Memray has no Windows build. */
export function trustPython(): string {
  return pythonIn(
    installOnce('python-trust', (dir) => {
      execFileSync(devPython(), ['-m', 'venv', dir]);
      const install = ['-m', 'pip', 'install', '-q', ...TOOLS, ...PACKAGES];
      execFileSync(pythonIn(dir), install, { stdio: 'inherit' });
    }),
  );
}

/** The unpacked source distribution of one of `PACKAGES`. */
export function sourceOf(requirement: string): string {
  const name = requirement.split('==')[0]!;
  return installOnce(`source-${requirement.replace('==', '-')}`, (into) => {
    const download = ['download', '-q', '--no-deps', '--no-binary', name, '-d', into, requirement];
    execFileSync(devPython(), ['-m', 'pip', ...download], { stdio: 'inherit' });
    const [archive] = readdirSync(into);
    execFileSync('tar', ['-xzf', archive!, '--strip-components=1'], { cwd: into });
  });
}

/** The public functions at the top of a file. */
export async function functionsIn(file: string): Promise<string[]> {
  const names = pythonSyntax.findFunctions(await readSource(file), file).map(({ name }) => name);
  return names.filter((name) => !/^_|\./.test(name));
}
