import type * as t from '@babel/types';
import { isTypeScript } from '../../source/extensions';
import { lastName } from '../../source/names';
import { usesFlow } from '../../source/parse';
import { boundNames, isFunction, isTypeOnly, parentOf, walk } from '../../source/tree';
import type { Compiled, Facts, Job } from './job';

/** What a file uses that bears on how it is compiled. */
export interface Survey {
  facts: Facts;
  jsx: boolean;
  declared: string[];
  needs: Compiled['needs'];
  /** Imported names that the code uses as values. */
  imported: string[];
  importsDefault: boolean;
  /** Every name that the code reads or binds. */
  mentioned: Set<string>;
  metas: t.Node[];
  topLevelAwaits: t.AwaitExpression[];
  /** Decorators, namespaces and the like, which only TypeScript's own compiler turns into JavaScript. */
  needsTypeScript: boolean;
  parameterDecorators: boolean;
  classFields: boolean;
}

function atTopLevel(node: t.Node): boolean {
  const parent = parentOf(node);
  return parent === undefined || (!isFunction(parent) && atTopLevel(parent));
}

function namesDeclaredBy(statement: t.Node): string[] {
  if (isTypeOnly(statement)) return [];
  if ('declaration' in statement)
    return statement.declaration ? namesDeclaredBy(statement.declaration) : [];
  if (statement.type === 'ImportDeclaration')
    return statement.specifiers.map(({ local }) => local.name);
  return boundNames('id' in statement ? (statement.id ?? null) : statement);
}

function neededBy(node: t.Node): Compiled['needs'][number] | null {
  const requires = node.type === 'CallExpression' && lastName(node.callee) === 'require';
  const { source, importKind, exportKind } = node as Partial<
    t.ImportDeclaration & t.ExportAllDeclaration
  >;
  const named = requires ? node.arguments[0] : source;
  if (named?.type !== 'StringLiteral' || importKind === 'type' || exportKind === 'type')
    return null;
  return atTopLevel(node) ? [named.value, requires ? 'require' : 'import'] : null;
}

export function survey(program: t.Program, { text, file, options }: Job): Survey {
  const named = [options.jsxFactory ?? 'React', options.jsxFragmentFactory ?? 'React'];
  /** What JSX may be compiled to. */
  const factories = [...named, ...(text.match(/(?<=@jsx(Frag)?\s+)[\w$]+/g) ?? [])].map(
    (name) => name.split('.')[0]!,
  );
  const found = {
    jsx: false,
    needs: [] as Compiled['needs'],
    mentioned: new Set<string>(),
    metas: [] as t.Node[],
    topLevelAwaits: [] as t.AwaitExpression[],
    needsTypeScript: false,
    parameterDecorators: false,
    classFields: false,
  };
  let [dynamicImport, waits] = [false, false];
  walk(program, (node) => {
    const parent = parentOf(node) as Partial<t.MemberExpression & { key: t.Node }> | undefined;
    const need = neededBy(node);
    if (need) found.needs.push(need);
    switch (node.type) {
      case 'ImportDeclaration':
        return false;
      case 'Identifier':
      case 'JSXIdentifier':
        if (parent?.computed || (parent?.property !== node && parent?.key !== node)) {
          found.mentioned.add(node.name);
        }
        break;
      case 'JSXElement':
      case 'JSXFragment':
        found.jsx = true;
        for (const name of factories) found.mentioned.add(name);
        break;
      case 'MetaProperty':
        if (node.meta.name === 'import') found.metas.push(node);
        break;
      case 'ImportExpression':
        dynamicImport = true;
        break;
      case 'AwaitExpression':
        if (atTopLevel(node)) found.topLevelAwaits.push(node);
        break;
      case 'ForOfStatement':
        waits ||= node.await && atTopLevel(node);
        break;
      case 'Decorator':
        found.needsTypeScript = true;
        found.parameterDecorators ||= !/^Class/.test(parentOf(node)!.type);
        break;
      case 'TSModuleDeclaration':
      case 'ClassAccessorProperty':
        found.needsTypeScript = true;
        break;
      case 'VariableDeclaration':
        found.needsTypeScript ||= node.kind.endsWith('using') && isTypeScript(file);
        break;
      case 'ClassProperty':
        found.classFields = true;
        break;
      default:
        break;
    }
    return true;
  });
  const imports = program.body.flatMap((node) =>
    node.type === 'ImportDeclaration' && node.importKind !== 'type' ? node.specifiers : [],
  );
  const facts: Facts = {
    moduleSyntax:
      program.body.some(({ type }) => /^(Import|Export\w+)Declaration$/.test(type)) ||
      found.metas.length > 0,
    topLevelAwait: waits || found.topLevelAwaits.length > 0,
    importMeta: found.metas.length > 0,
    dynamicImport,
    compiled: isTypeScript(file) || found.jsx || found.needsTypeScript || usesFlow(text, file),
  };
  return {
    ...found,
    facts,
    declared: program.body.flatMap(namesDeclaredBy),
    imported: imports
      .map(({ local }) => local.name)
      .filter((name) => found.mentioned.has(name) || !isTypeScript(file)),
    importsDefault: imports.some(({ type }) => type === 'ImportDefaultSpecifier'),
  };
}
