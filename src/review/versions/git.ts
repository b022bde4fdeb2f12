import { execFile } from 'node:child_process';
import { lstatSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { InputError, orNothing } from '../../core/errors';
import { realPath, relativeTo } from '../../host/files';

/** Reads a repository through git's plumbing alone, which never writes to it: not even to the index. */

const MOST_BYTES = 500_000_000;

interface Running {
  input?: string;
  signal?: AbortSignal;
  /** An index of Foretrace's own, in place of the repository's. */
  index?: string;
}

async function git(
  dir: string,
  args: string[],
  { input, signal, index }: Running = {},
): Promise<Buffer> {
  const env = {
    ...process.env,
    GIT_OPTIONAL_LOCKS: '0',
    GIT_TERMINAL_PROMPT: '0',
    // A hook is given these for the top folder, and they are wrong in any other.
    GIT_INDEX_FILE: index,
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

const namesIn = (list: Buffer): string[] => list.toString().split('\0').filter(Boolean);

export class Repository {
  private constructor(
    readonly top: string,
    private readonly signal?: AbortSignal,
  ) {}

  static async around(dir: string, signal?: AbortSignal): Promise<Repository> {
    // Relative, because some builds of git for Windows spell a drive as /c/.
    const up = await git(dir, ['rev-parse', '--show-cdup'], { signal });
    return new Repository(path.resolve(dir, up.toString().trim()), signal);
  }

  run(args: string[], running: Running = {}): Promise<Buffer> {
    return git(this.top, args, { ...running, signal: this.signal });
  }

  /** The commit of each name. A name goes to git as input, where it cannot pass for a flag. */
  async idsOf(refs: readonly string[]): Promise<(string | undefined)[]> {
    const input = refs.map((ref) => `${ref.replace(/\n/g, ' ')}^{commit}\n`).join('');
    const lines = (await this.run(['cat-file', '--batch-check'], { input })).toString().split('\n');
    return refs.map((_, at) => /^([\da-f]+) commit \d+$/.exec(lines[at] ?? '')?.[1]);
  }

  async idOf(ref: string): Promise<string> {
    const [id] = await this.idsOf([ref]);
    if (id !== undefined) return id;
    throw new InputError(
      'not-found',
      `git knows no commit named "${ref}".`,
      'Name a branch, a tag or a commit, such as HEAD or origin/main. A shallow clone may need `git fetch` first.',
    );
  }

  /** The latest commit that `id` shares with any of the others, if the clone has one. */
  async mergeBase(id: string, others: readonly string[]): Promise<string | undefined> {
    try {
      return (await this.run(['merge-base', id, ...others])).toString().trim();
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** What git ignores in the working copy. A folder that is wholly ignored ends in a slash. */
  async ignored(): Promise<string[]> {
    const args = ['ls-files', '--others', '--ignored', '--exclude-standard', '--directory', '-z'];
    return namesIn(await this.run(args));
  }

  /** Writes a commit's files into `folder`, through an index of its own. */
  async copy(id: string, folder: string, index: string): Promise<void> {
    const apart = ['-c', 'core.splitIndex=false', '-c', `core.hooksPath=${index}.none`];
    await this.run([...apart, 'read-tree', id], { index });
    await this.run([...apart, 'checkout-index', '--all', `--prefix=${folder}/`], { index });
  }
}

/** One commit of a repository. */
export class Commit {
  private constructor(
    readonly repository: Repository,
    readonly id: string,
    /** Where its files' paths begin. */
    readonly folder: string,
    /** Each plain file, by `keyOf` its path. */
    private readonly blobs: ReadonlyMap<string, { name: string; blob: string }>,
    private readonly keyOf: (name: string) => string,
  ) {}

  /** In the repository that holds `file`. */
  static async find(file: string, ref: string, signal?: AbortSignal): Promise<Commit> {
    const repository = await Repository.around(path.dirname(file), signal);
    return Commit.of(repository, await repository.idOf(ref));
  }

  static async of(repository: Repository, id: string, folder = repository.top): Promise<Commit> {
    // On Windows and macOS, a name on disk may differ from git's in its case or its accents' form.
    const folds = await repository.run([
      'config',
      '--type=bool',
      '--default=false',
      'core.ignoreCase',
    ]);
    const keyOf = (name: string): string =>
      folds.toString().trim() === 'true' ? name.normalize().toLowerCase() : name;
    const entries = namesIn(await repository.run(['ls-tree', '-r', '-z', id])).flatMap((entry) => {
      const [, blob, name] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
      return blob === undefined ? [] : [[keyOf(name!), { name: name!, blob }] as const];
    });
    return new Commit(repository, id, folder, new Map(entries), keyOf);
  }

  /** The commit's files that differ in the working copy or are gone, and those that are new. */
  async changes(): Promise<{ changed: string[]; added: string[] }> {
    const diff = ['diff-index', '--name-only', '-z', '--no-renames', '--ignore-submodules'];
    const lists = await Promise.all(
      [
        [...diff, this.id, '--'],
        ['ls-files', '--others', '--exclude-standard', '-z'],
      ].map((args) => this.repository.run(args)),
    );
    const files = [...new Set(lists.flatMap(namesIn))].map((name) => path.join(this.folder, name));
    const isFile = (file: string): boolean => orNothing(() => lstatSync(file).isFile()) ?? false;
    const known = files.filter((file) => this.blobOf(file));
    // The index takes a file for changed once its time has, as all have in a copied folder.
    const saved = known.filter((file) => isFile(file) && !/[\r\n]/.test(file));
    const input = saved.map((file) => `./${relativeTo(this.folder, file)}\n`).join('');
    const hashing = this.repository.run(['hash-object', '--stdin-paths'], { input });
    const hashes = (await hashing.catch(() => '')).toString().split('\n');
    const same = new Set(saved.filter((file, at) => this.blobOf(file) === hashes[at]));
    return {
      changed: known.filter((file) => !same.has(file)).map(realPath),
      added: files.filter((file) => !this.blobOf(file) && isFile(file)),
    };
  }

  /** The files that differ in another commit, or that only one of the two has. */
  changesIn(other: Commit): string[] {
    return [...new Map([...this.blobs, ...other.blobs])]
      .filter(([key]) => this.blobs.get(key)?.blob !== other.blobs.get(key)?.blob)
      .map(([, { name }]) => path.join(this.folder, name));
  }

  /** The content of each of the files that the commit has. */
  async read(files: readonly string[]): Promise<Map<string, Buffer>> {
    const wanted = files.filter((file) => this.blobOf(file));
    const input = wanted.map((file) => `${this.blobOf(file)}\n`).join('');
    const out = await this.repository.run(['cat-file', '--batch'], { input });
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
    return this.blobs.get(this.keyOf(relativeTo(this.folder, file)))?.blob;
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
