/** A Python function's parameters, and how arguments for them are written. */
import type { SyntaxNode } from '@lezer/common';
import type { Given } from '../../signature';
import { childrenOf, type Definition, type ParsedFile } from './tree';

export interface Parameter {
  name: string;
  passed: 'by-position' | 'either-way' | 'rest' | 'by-keyword';
  annotation?: SyntaxNode;
  /** Its default. */
  value?: SyntaxNode;
}

/** Without `**kwargs`, and with `self`. */
export function parametersOf(file: ParsedFile, { node }: Definition): Parameter[] {
  const all: Parameter[] = [];
  let [passed, previous] = ['either-way' as Parameter['passed'], ''];
  for (const part of childrenOf(node.getChild('ParamList'))) {
    // The grammar has no node for the slash.
    if (file.text.slice(part.prevSibling?.to ?? part.from, part.from).includes('/'))
      for (const earlier of all) earlier.passed = 'by-position';
    if (part.name === 'Comment') continue;
    const text = file.textOf(part);
    if (text === '*') passed = 'by-keyword';
    if (part.name === 'VariableName' && /^[(,*]$/.test(previous)) {
      const typed = part.nextSibling?.name === 'TypeDef' ? part.nextSibling : undefined;
      const next = (typed ?? part).nextSibling;
      all.push({
        name: text,
        passed: previous === '*' ? 'rest' : passed,
        annotation: typed?.lastChild ?? undefined,
        value: (next?.name === 'AssignOp' && next.nextSibling) || undefined,
      });
    }
    previous = text;
  }
  return all;
}

/** The annotated variables in a class's body. */
export function fieldsOf(file: ParsedFile, { node }: Definition): Parameter[] {
  return (node.getChild('Body')?.getChildren('AssignStatement') ?? [])
    .filter((field) => field.getChild('TypeDef') && !file.namesIn(field).has('ClassVar'))
    .map((field) => ({
      name: file.textOf(field.firstChild!),
      passed: 'either-way',
      annotation: field.getChild('TypeDef')!.lastChild!,
      value: field.getChild('AssignOp')?.nextSibling ?? undefined,
    }));
}

/** An optional argument goes by its keyword, unless it must hold its place. */
export function argumentList(file: ParsedFile, parameters: Parameter[], given: Given): string {
  const lastPlaced = parameters.findLastIndex(
    ({ passed }, at) => given[at] && (passed === 'rest' || passed === 'by-position'),
  );
  let byKeyword = false;
  return parameters
    .flatMap(({ name, passed, value }, at) => {
      if (at <= lastPlaced) return given[at] ?? (value ? file.textOf(value) : []);
      byKeyword ||= value !== undefined || passed === 'by-keyword';
      return given[at] ? `${byKeyword ? `${name}=` : ''}${given[at]}` : [];
    })
    .join(', ');
}
