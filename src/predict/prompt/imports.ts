/** Which of a file's imported names come from the project's own files, and not from a library. */
import { escapeForPattern } from '../../core/words';
import { existsSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import { relativeTo } from '../../host/files';
import { fileAt } from '../../languages/javascript/probe/load/files';
import { inOwnPackage } from '../../languages/javascript/probe/load/packages';
import { isInWorkspace, withoutVirtual } from '../../languages/javascript/probe/load/workspace';
import { isPython } from './prose';

export interface Imported {
  /** As the importing code writes it, and as its own file does. */
  local: string;
  name: string;
  /** Relative to the root. */
  file: string;
  /** It follows its module's name and a dot. */
  isMember: boolean;
}

const { posix } = path;
const NAME = '[\\p{L}_$][\\p{L}\\d_$]*';
const ITEM = new RegExp(`^\\s*(${NAME})(?:(?: as |: ?)(${NAME}))?\\s*$`, 'u');

const PYTHON_FROM = /^[ \t]*from +(\.*)([\w.]*) +import +(\([^)]*\)|[^#;\n]*)/gm;
const PYTHON_IMPORT = /^[ \t]*import +([^#;\n]*)/gm;
const JS_IMPORT = /\b(?:import|export) +(?!type )([^'";]{1,2000}?)from +['"]([^'"]+)['"]/g;
const JS_REQUIRE = /(\{[^=;{}]{1,2000}\}|(?<![\w$.])[\w$]{1,100}) *= *require\(['"]([^'"]+)['"]\)/g;
const JS_COMMENT = /\s\/\*.*?\*\/|\s\/\/ .*/g;
const JS_ENDINGS = ['.ts', '.tsx', '.mts', '.cts', '.js', '.jsx', '.mjs', '.cjs', '.json'];

/** `text` stands in `file`. With the project gone from the disk, nothing is found. */
export function projectImports(root: string, file: string, text: string): Imported[] {
  const firstOf = (files: string[]): string | undefined =>
    files.find((each) => existsSync(path.join(root, each)));
  return isPython(file)
    ? pythonImports(file, text, firstOf)
    : scriptImports(root, file, text, firstOf);
}

type Finder = (files: string[]) => string | undefined;

const itemsOf = (list: string): Omit<Imported, 'file'>[] =>
  list.split(',').flatMap((item) => {
    const [, name, local] = ITEM.exec(item) ?? [];
    return name === undefined ? [] : [{ name, local: local ?? name, isMember: false }];
  });

/** What `text` takes from a module that it imports whole. */
function membersOf(module: string, text: string, file: string | undefined): Imported[] {
  if (file === undefined) return [];
  const uses = new RegExp(`(?<![\\w.])${escapeForPattern(module)}\\.(${NAME})`, 'gu');
  return [...new Set([...text.matchAll(uses)].map(([, name]) => name!))].map((name) => ({
    local: name,
    name,
    file,
    isMember: true,
  }));
}

function pythonImports(from: string, text: string, firstOf: Finder): Imported[] {
  const parts = posix.dirname(from).split('/');
  // Python does not look inside a package: there `import typing` is not the package's own.
  const above = parts
    .map((_, at) => parts.slice(0, at + 1).join('/'))
    .filter((folder) => firstOf([`${folder}/__init__.py`]) === undefined);
  const searched = ['.', 'src', ...above];
  const find = (dots: string, module: string): string | undefined => {
    const folders = dots ? [posix.join(...parts, '../'.repeat(dots.length - 1))] : searched;
    const bases = folders.map((folder) => posix.join(folder, ...module.split('.')));
    return firstOf(bases.flatMap((base) => [`${base}.py`, posix.join(base, '__init__.py')]));
  };
  const named = [...text.matchAll(PYTHON_FROM)].flatMap(([, dots, module, list]) =>
    itemsOf(list!.replace(/#.*|[()]/g, '')).flatMap((item) => {
      const submodule = find(dots!, `${module}.${item.name}`);
      if (submodule) return membersOf(item.local, text, submodule);
      const file = find(dots!, module!);
      return file ? [{ ...item, file }] : [];
    }),
  );
  const whole = [...text.matchAll(PYTHON_IMPORT)].flatMap(([, list]) =>
    list!.split(',').flatMap((item) => {
      const [, module, local] = /^\s*([\w.]+)(?: as (\w+))?\s*$/.exec(item) ?? [];
      return module ? membersOf(local ?? module, text, find('', module)) : [];
    }),
  );
  return [...named, ...whole];
}

/** The file that a package's name or a `#` specifier stands for, unless it is a library's. */
function ownFile(root: string, from: string, specifier: string): string | undefined {
  if (isBuiltin(specifier)) return undefined;
  const found = inOwnPackage(specifier, path.join(root, from), ['node', 'import', 'require']);
  const file = found && (found.source ?? fileAt(found.file, false));
  return file && isInWorkspace(root, file) ? relativeTo(root, withoutVirtual(file)) : undefined;
}

function scriptImports(root: string, from: string, text: string, firstOf: Finder): Imported[] {
  const bare = text.replace(JS_COMMENT, '');
  const statements = [...bare.matchAll(JS_IMPORT), ...bare.matchAll(JS_REQUIRE)];
  return statements.flatMap(([, clause, specifier]) => {
    const base = posix.join(posix.dirname(from), specifier!.replace(/\.[cm]?[jt]sx?$|\.json$/, ''));
    const file = specifier!.startsWith('.')
      ? firstOf(JS_ENDINGS.flatMap((end) => [base + end, `${base}/index${end}`]))
      : ownFile(root, from, specifier!);
    if (file === undefined) return [];
    const braced = /\{([^}]*)\}/.exec(clause!);
    const whole = itemsOf(clause!.replace(/\{[^}]*\}|\* +as/g, '')).flatMap((item) => {
      const members = membersOf(item.local, text, file);
      const isCalled = new RegExp(`(?<![\\w.])${item.local.replaceAll('$', '\\$')}\\(`).test(text);
      return members.length > 0 && !isCalled ? members : [...members, { ...item, file }];
    });
    return [...itemsOf(braced?.[1] ?? '').map((item) => ({ ...item, file })), ...whole];
  });
}
