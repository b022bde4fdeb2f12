import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { InputError } from '../../core/errors';
import { realPath, relativeTo } from '../../host/files';

/** Reads a repository through git's plumbing alone, which never writes: not even the index. */

const MOST_BYTES = 500_000_000;

async function git(dir: string, args: string[], input = '', signal?: AbortSignal): Promise<Buffer> {
  const env = {
    ...process.env,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    // A hook is given these for the top folder, and they are wrong in any other.
    GIT_INDEX_FILE: undefined,
    GIT_DIR: process.env.GIT_WORK_TREE && process.env.GIT_DIR,
  };
  const running = promisify(execFile)('git', ['-C', dir, '-c', 'core.fsmonitor=false', ...args], {
    env,
    signal,
    encoding: 'buffer',
    maxBuffer: MOST_BYTES,
    windowsHide: true,
  });
  running.child.stdin?.on('error', () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (error) {
    signal?.throwIfAborted();
    const { code, stderr, message } = error as NodeJS.ErrnoException & { stderr: Buffer };
    if (code === 'ENOENT')
      throw new InputError(
        'missing-tool',
        'git was not found.',
        'Install it, or compare two files.',
      );
    const said = String(stderr).trim();
    throw new InputError(
      'cannot-read',
      `git cannot read ${dir}: ${said.replace(/^fatal: |\.$/g, '') || message}.`,
      'Review a file that is in a git repository, or compare two files.',
    );
  }
}

/** One commit of the repository that holds a file. */
export class Commit {
  private constructor(
    private readonly top: string,
    private readonly id: string,
    /** The object of each plain file, by `keyOf` its path. */
    private readonly blobs: ReadonlyMap<string, string>,
    private readonly keyOf: (name: string) => string,
    private readonly signal?: AbortSignal,
  ) {}

  static async find(file: string, ref: string, signal?: AbortSignal): Promise<Commit> {
    const ask = async (dir: string, args: string[], input = ''): Promise<string> =>
      (await git(dir, args, input, signal)).toString();
    // Relative, because some builds of git for Windows spell a drive as /c/.
    const up = await ask(path.dirname(file), ['rev-parse', '--show-cdup']);
    const top = path.resolve(path.dirname(file), up.trim());
    const wanted = `${ref.replace(/\n/g, ' ')}^{commit}\n`;
    const id = /^([\da-f]+) commit /.exec(
      await ask(top, ['cat-file', '--batch-check'], wanted),
    )?.[1];
    if (id === undefined)
      throw new InputError(
        'not-found',
        `git knows no commit named "${ref}".`,
        'Name a branch, a tag or a commit, such as HEAD or origin/main. A shallow clone may need `git fetch` first.',
      );
    // On Windows and macOS, a name on disk may differ from git's in its case or its accents' form.
    const folds = await ask(top, ['config', '--type=bool', '--default=false', 'core.ignoreCase']);
    const keyOf = (name: string): string =>
      folds.trim() === 'true' ? name.normalize().toLowerCase() : name;
    const entries = (await ask(top, ['ls-tree', '-r', '-z', id])).split('\0').flatMap((entry) => {
      const [, blob, name] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return blob === undefined ? [] : [[keyOf(name!), blob] as const];
    });
    return new Commit(top, id, new Map(entries), keyOf, signal);
  }

  /** The commit's files that may differ in the working copy or are gone, and those that are new. */
  async changes(): Promise<{ changed: string[]; added: string[] }> {
    const diff = ['diff-index', '--name-only', '-z', '--no-renames', '--ignore-submodules'];
    const lists = await Promise.all(
      [
        [...diff, this.id, '--'],
        ['ls-files', '--others', '--exclude-standard', '-z'],
      ].map((args) => git(this.top, args, '', this.signal)),
    );
    const names = new Set(lists.flatMap((list) => list.toString().split('\0')).filter(Boolean));
    const files = [...names].map((name) => path.join(this.top, name));
    return {
      changed: files.filter((file) => this.blobOf(file)).map(realPath),
      added: files.filter((file) => !this.blobOf(file)),
    };
  }

  /** The content of each of the files that the commit has. */
  async read(files: readonly string[]): Promise<Map<string, Buffer>> {
    const wanted = files.filter((file) => this.blobOf(file));
    const input = wanted.map((file) => `${this.blobOf(file)}\n`).join('');
    const out = await git(this.top, ['cat-file', '--batch'], input, this.signal);
    const contents = new Map<string, Buffer>();
    let at = 0;
    for (const file of wanted) {
      const end = out.indexOf('\n', at);
      const size = / blob (\d+)$/.exec(out.toString('utf8', at, end))?.[1];
      at = end + 1;
      if (size === undefined) continue;
      contents.set(file, out.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
    return contents;
  }

  private blobOf(file: string): string | undefined {
    return this.blobs.get(this.keyOf(relativeTo(this.top, file)));
  }
}

/** The repository's branches and tags, the latest first. */
export async function listRefs(file: string): Promise<{ name: string; subject: string }[]> {
  const format = '--format=%(refname:short)%00%(subject)';
  const args = [
    'for-each-ref',
    '--sort=-creatordate',
    '--count=200',
    format,
    'refs/heads',
    'refs/remotes',
    'refs/tags',
  ];
  const lines = (await git(path.dirname(file), args)).toString().split('\n').filter(Boolean);
  return lines
    .map((line) => line.split('\0'))
    .map(([name = '', subject = '']) => ({ name, subject }));
}
