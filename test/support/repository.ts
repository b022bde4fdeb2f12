import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { dedent, workspace } from './workspace';

const SETTINGS = ['user.name=t', 'user.email=t@example.com', 'commit.gpgsign=false'];

export const git = (cwd: string, ...args: string[]): string =>
  execFileSync('git', [...SETTINGS.flatMap((one) => ['-c', one]), ...args], {
    cwd,
    encoding: 'utf8',
  }).trim();

/** A repository with these files in one commit on `main`. It lasts for one test. */
export function repository(
  files: Record<string, string>,
  settings: Record<string, string> = {},
): string {
  const root = workspace(files);
  git(root, 'init', '-q', '--initial-branch=main');
  for (const setting of Object.entries(settings)) git(root, 'config', ...setting);
  commit(root);
  return root;
}

/** Null deletes a file. */
export function change(root: string, files: Record<string, string | null>): void {
  for (const [name, text] of Object.entries(files)) {
    const file = path.join(root, name);
    mkdirSync(path.dirname(file), { recursive: true });
    if (text === null) rmSync(file);
    else writeFileSync(file, dedent(text));
  }
}

export function commit(root: string, files: Record<string, string | null> = {}): void {
  change(root, files);
  git(root, 'add', '.');
  git(root, 'commit', '-qm', 'a commit');
}

/** Each name under a folder, with a hash of its content. */
export const everyFile = (root: string) =>
  readdirSync(root, { recursive: true, encoding: 'utf8' }).map((name) => {
    const [file, hash] = [path.join(root, name), createHash('sha1')];
    return [name, statSync(file).isFile() && hash.update(readFileSync(file)).digest('hex')];
  });
