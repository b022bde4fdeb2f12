import type * as t from '@babel/types';
import { InputError, messageOf } from '../../../../core/errors';
import { isTypeScript } from '../../source/extensions';
import { keyName, lastName } from '../../source/names';
import { parseSource } from '../../source/parse';
import { isCall, isFunction, isMember, parentOf, spanOf, textOf, walk } from '../../source/tree';
import type { LoadBundle } from '../bundles';
import { Edits } from './edits';
import type { Snippet, SnippetJob } from './job';
import { strip } from './lower';

/** What Sucrase puts first for JSX, and cannot stand inside a function. */
const JSX_IMPORT = /import (\{[\w ,]+\}) from ("[^"]+");/gy;

function parsePart(code: string, file: string, what: string, nextStep: string): t.Program {
  try {
    return parseSource(code, file).program;
  } catch (error) {
    const reason = messageOf(error).replace(/\.? \(\d+:\d+\)$/, '');
    throw new InputError('bad-call', `The ${what} does not parse: ${reason}.`, nextStep);
  }
}

/** Set-up runs inside a function, where only the dynamic form of `import` is allowed. */
function withDynamicImports(code: string, program: t.Program): string {
  const edits = new Edits(code);
  for (const node of program.body) {
    if (node.type !== 'ImportDeclaration') continue;
    const module = `await __ftImport(${textOf(node.source, code)})`;
    const bindings = node.specifiers.map((specifier) => {
      const { name } = specifier.local;
      if (specifier.type === 'ImportNamespaceSpecifier') return `const ${name}=${module};`;
      const key = specifier.type === 'ImportSpecifier' ? keyName(specifier.imported) : 'default';
      return `const {${JSON.stringify(key)}:${name}}=${module};`;
    });
    edits.replace(
      spanOf(node),
      node.importKind === 'type' ? '' : bindings.join('') || `;${module};`,
    );
  }
  return edits.toString();
}

/** What an expression calls, then what it reads or passes on, each the outermost first. */
function namesIn(expression: t.Node): string[] {
  const [called, read]: [string[], string[]] = [[], []];
  walk(expression, (node) => {
    const parent = parentOf(node);
    if (isCall(node) || node.type === 'TaggedTemplateExpression') {
      called.push(lastName(isCall(node) ? node.callee : node.tag) ?? '');
    } else if (isMember(node) && node === expression) called.push(lastName(node) ?? '');
    else if (isMember(node)) read.push(lastName(node) ?? '');
    else if (node.type === 'Identifier' && parent && isCall(parent)) read.push(node.name);
  });
  return [...new Set([...called, ...read])].filter(Boolean);
}

export function compileSnippet(job: SnippetJob, load: LoadBundle): Snippet {
  const { setup, what, call, file, options, pragmas } = job;
  const loose = file.replace(/\.m([jt]s)$/i, '.$1');
  const wrapped = `(${call.replace(/;\s*(\/\/.*)?$/, '')}\n)`;
  const advice = 'Give one expression, such as find([1, 3], 3), and put statements in the set-up.';
  const [statement, another] = parsePart(wrapped, loose, 'call', advice).body;
  const outer = (statement as t.ExpressionStatement).expression;
  if (another || outer.type !== 'ParenthesizedExpression') {
    throw new InputError('bad-call', 'The call is not one expression.', advice);
  }
  let awaits = false;
  walk(outer, (node) => {
    awaits ||= node.type === 'AwaitExpression';
    return !isFunction(node);
  });
  const prepared = withDynamicImports(setup, parsePart(setup, loose, what, `Correct the ${what}.`));
  const mayHaveTypes = (code: string): boolean =>
    isTypeScript(file)
      ? /[<:!]|\b(as|satisfies|type|interface|enum|class)\b/.test(code)
      : /<\/|\/>/.test(code);
  // Where the project does not say how to compile JSX, a set-up that brings React decides.
  const jsx = options.jsx ?? (/\bReact\b/.test(setup) ? 'react' : undefined);
  let runtime = '';
  const plain = (code: string): string => {
    if (!mayHaveTypes(code)) return code;
    const stripped = strip(`${code}\n/*${pragmas}*/`, file, { ...options, jsx }, load);
    return stripped.replace(JSX_IMPORT, (_all, names: string, from: string) => {
      runtime += `var ${names.replaceAll(' as ', ':')}=await __ftImport(${from});`;
      return '';
    });
  };
  const parts = { setup: plain(prepared), call: plain(wrapped) };
  return { ...parts, setup: runtime + parts.setup, awaits, names: namesIn(outer.expression) };
}
