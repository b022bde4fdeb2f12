import { execFileSync, spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { installOnce } from './cache';

const REQUIREMENTS = path.join(__dirname, '../../requirements-dev.txt');

export function systemPython(): string {
  const found = ['python3', 'python'].find((name) => spawnSync(name, ['-V']).status === 0);
  if (found === undefined) throw new Error('No Python on PATH. Install Python 3.9 or later.');
  return found;
}

/** An interpreter that has everything in requirements-dev.txt. */
export function devPython(): string {
  const digest = createHash('sha256').update(readFileSync(REQUIREMENTS)).digest('hex').slice(0, 8);
  const inside = (dir: string): string =>
    path.join(dir, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return inside(
    installOnce(`python-${digest}`, (dir) => {
      execFileSync(systemPython(), ['-m', 'venv', dir], { stdio: 'inherit' });
      execFileSync(inside(dir), ['-m', 'pip', 'install', '-q', '-r', REQUIREMENTS], {
        stdio: 'inherit',
      });
    }),
  );
}
