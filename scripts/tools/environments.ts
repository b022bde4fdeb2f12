import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import path from 'node:path';
import { installOnce } from './cache';
import { devPython } from './python';

/** The environments that the tests use, besides the development one. */
export const ENVIRONMENTS = {
  django: ['django>=5.2,<7'],
  'pytest-django': ['django>=5.2,<7', 'pytest>=9,<10', 'pytest-django>=4.11,<5'],
  'pytest-subtests': ['pytest>=8.4,<9', 'pytest-subtests>=0.14,<0.16'],
};

/** An interpreter that has these packages, and no others but pip. */
export function pythonWith(requirements: readonly string[], base = devPython()): string {
  const digest = createHash('sha256').update([base, ...requirements].join('\n'));
  const inside = (dir: string): string =>
    path.join(dir, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return inside(
    installOnce(`environment-${digest.digest('hex').slice(0, 8)}`, (dir) => {
      const isBare = requirements.length === 0;
      const create = ['-m', 'venv', ...(isBare ? ['--without-pip'] : []), dir];
      execFileSync(base, create, { stdio: 'inherit' });
      // Its own pip, since an older Python's may not run on it.
      const install = ['-m', 'pip', 'install', '-q', ...requirements];
      if (!isBare) execFileSync(inside(dir), install, { stdio: 'inherit' });
    }),
  );
}
