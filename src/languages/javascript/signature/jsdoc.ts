/** The types in a JSDoc comment, as TypeScript's syntax. */
import type * as t from '@babel/types';
import { orNothing } from '../../../core/errors';
import { parseSource } from '../source/parse';

export interface Tag {
  /** Such as `options.limit`. */
  name: string;
  optional: boolean;
  type: t.Node | null | undefined;
}

function parseType(written: string): t.TSType | undefined {
  const text = written
    .replace(/^\.\.\.|=$|!|\?(?=\w)|(?<=\w)\?$|\.(?=<)|\bmodule:|import\([^)]*\)\./g, '')
    .replace(/\bfunction\s*\(.*/s, 'Function')
    .replace(/[*]/g, 'any');
  const [alias] = orNothing(() => parseSource(`type T = ${text}`, 'type.ts').program.body) ?? [];
  return alias?.type === 'TSTypeAliasDeclaration' ? alias.typeAnnotation : undefined;
}

/** The tags of one kind, such as `param`, each with a type in braces and then a name. */
export function tagsIn(comment: string, kind: string): Tag[] {
  const prose = comment.replace(/^[ \t]*\*+ ?/gm, '');
  const braced = String.raw`\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}`;
  const pattern = new RegExp(String.raw`@(?:${kind})\s+${braced}\s*(\[?)(?:\.\.\.)?([\w$.]+)`, 'g');
  return [...prose.matchAll(pattern)].map(([, type = '', bracket, name = '']) => ({
    name,
    optional: bracket === '[' || type.endsWith('='),
    type: parseType(type),
  }));
}
