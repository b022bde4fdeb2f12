import { shielded } from './builtins';
import { ADDED, ADDED_START } from './compile/job';

/** What stands for each of the probe's globals, and does nothing in any realm, thread or process. */
const INERT: Record<string, string> = {
  __fts: 'Boolean',
  __ftAt: 'Array()',
  __ft: 'new Proxy({},{get:(_,name)=>name=="watching"||name=="reading"?false:(value)=>value})',
};

const withoutAdded = (text: string): string =>
  text
    .replace(ADDED, '')
    // An arrow's added end lies within the function, but the mark that closes it does not.
    .replace(/\/\*ft<\*\/.*$/s, '');

/** Whether the marks around added code are all there: a runner's compiler may drop or move them. */
const isMarked = (text: string): boolean =>
  text.includes(ADDED_START) && !/\b__fts\(|\b__ftAt\[/.test(withoutAdded(text));

/**
 * Code that sends a function elsewhere as text must get the text that was written or, failing
 * that, text that does the same.
 */
export function hideAddedCode(
  functions: FunctionConstructor,
  gaveText?: (text: string, site: number) => void,
): void {
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its object
  const native = functions.prototype.toString;
  functions.prototype.toString = new Proxy(native, {
    apply: shielded((_native, fn: unknown) => {
      const text = Reflect.apply(native, fn === functions.prototype.toString ? native : fn, []);
      if (!text.includes('__ft') && !text.includes(ADDED_START)) return text;
      const given = isMarked(text)
        ? withoutAdded(text)
        : text.replace(/\b__ft(?:s(?=\()|At(?=\[)|(?=\.))/g, (name) => INERT[name]!);
      const site = /\b__fts\(([\de]+)/.exec(text)?.[1];
      if (site !== undefined) gaveText?.(given, Number(site));
      return given;
    }),
  });
}
