import type * as t from '@babel/types';
import { InputError, messageOf } from '../../../../core/errors';
import { isTypeScript } from '../../source/extensions';
import { keyName, lastName } from '../../source/names';
import { parseSource } from '../../source/parse';
import { isCall, isFunction, isMember, parentOf, spanOf, textOf, walk } from '../../source/tree';
import type { LoadBundle } from '../bundles';
import { Edits } from './edits';
import type { Snippet, TypeScriptOptions } from './job';
import { strip } from './lower';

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

export function compileSnippet(
  setup: string,
  call: string,
  file: string,
  options: TypeScriptOptions,
  load: LoadBundle,
): Snippet {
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
  const prepared = withDynamicImports(
    setup,
    parsePart(setup, loose, 'set-up', 'Correct the set-up.'),
  );
  const mayHaveTypes = (code: string): boolean =>
    isTypeScript(file)
      ? /[<:!]|\b(as|satisfies|type|interface|enum|class)\b/.test(code)
      : /<\/|\/>/.test(code);
  // JSX in a call has no import of its own to lean on.
  const plain = (code: string): string =>
    mayHaveTypes(code) ? strip(code, file, { ...options, jsx: 'react' }, load) : code;
  return { setup: plain(prepared), call: plain(wrapped), awaits, names: namesIn(outer.expression) };
}
