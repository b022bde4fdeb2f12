import path from 'node:path';
import type { Plugin } from 'vitest/config';

const SOURCE = `${path.join(import.meta.dirname, '../../src').replaceAll('\\', '/')}/`;
/** The comments and imports that a file starts with. */
const HEAD = /^(?:\s|\/\/.*|\/\*[^]*?\*\/|import [^;]*;)*/;
const NAMED_IMPORT = /^import (\{[\w\s,$]*\}) from (["']\.[^"']*["']);/gm;

/**
 * Vitest turns each use of an imported name into a call of a getter, which slows the scorer's and the
 * readers' loops. The source has no import cycles and exports no variables, so each name is read once.
 */
export const bindImports: Plugin = {
  name: 'bind-imports',
  enforce: 'post',
  transform(code, id) {
    if (!id.startsWith(SOURCE)) return null;
    const [head] = HEAD.exec(code)!;
    const bound = head.replace(
      NAMED_IMPORT,
      (_, names: string, from: string, at: number) =>
        `import * as module$${at} from ${from}; const ${names.replace(/\bas (?=[\w$])/g, ': ')} = module$${at};`,
    );
    // Every line stays where it was.
    return { code: bound + code.slice(head.length), map: null };
  },
};
