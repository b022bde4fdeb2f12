import { execSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { installOnce } from './cache';

/** A folder in the tools' cache whose `node_modules` holds these, each given as `name@version`. */
export function npmPackages(...wanted: string[]): string {
  return installOnce(`npm-${wanted.join('+').replaceAll('/', '-')}`, (dir) => {
    mkdirSync(dir, { recursive: true });
    writeFileSync(path.join(dir, 'package.json'), '{}');
    execSync(`npm install --ignore-scripts --no-audit --no-fund ${wanted.join(' ')}`, {
      cwd: dir,
      stdio: 'pipe',
    });
  });
}

/** The executable of a Node release, such as `22`, from the package that npm's `node` installs. */
export function nodeOf(version: string): string {
  const windows = process.platform === 'win32';
  const isAppleSilicon = process.platform === 'darwin' && process.arch === 'arm64';
  const name = `node-${isAppleSilicon ? 'bin-' : ''}${windows ? 'win' : process.platform}-${process.arch}`;
  const dir = npmPackages(`${name}@${version}`);
  return path.join(dir, 'node_modules', name, 'bin', windows ? 'node.exe' : 'node');
}
