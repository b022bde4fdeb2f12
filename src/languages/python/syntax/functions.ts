import path from 'node:path';
import type { Example, FoundFunction } from '../../language';
import { Doctests } from './doctests';
import { Templates } from './templates';
import { isDecorated, parsedFile, pathOf, type Definition, type ParsedFile } from './tree';

export const isTestFile = (file: string): boolean =>
  /^(test.*|.*_test)\.py$/.test(path.basename(file));

/** Whether pytest would collect it, by its default rules. */
export function isTest(file: ParsedFile, { kind, name, around, decorators }: Definition): boolean {
  const holdsTests = (outer: Definition): boolean => {
    const bases = outer.node.getChild('ArgList');
    const derived = bases !== null && /Test/.test(file.textOf(bases));
    return outer.kind === 'class' && (outer.name.startsWith('Test') || derived);
  };
  const isFixture = decorators.some((decorator) => /fixture$/.test(decorator));
  return kind === 'function' && name.startsWith('test') && !isFixture && around.every(holdsTests);
}

export const isStub = (definition: Definition): boolean =>
  isDecorated(definition, /(^|\.)overload$/);

function examplesOf(file: ParsedFile, doctests: Doctests, definition: Definition): Example[] {
  const owner = definition.around.at(-1);
  if (definition.around.some(({ kind }) => kind === 'function')) return [];
  const constructs = owner !== undefined && /^__(init|new|post_init)__$/.test(definition.name);
  const name = constructs ? owner.name : definition.name;
  // An operator's method is not named by the lines that use it.
  const isOperator = !constructs && /^__.*__$/.test(name);
  const body = definition.node.getChild('Body');
  const examples = [
    ...doctests.examples(body, isOperator ? null : name),
    ...doctests.examples(owner?.node.getChild('Body') ?? null, name),
    ...doctests.examples(file.top, name),
  ];
  return [...new Map(examples.map((example) => [JSON.stringify(example), example])).values()];
}

/** `file` is used as given in a test's id. */
export function findFunctions(text: string, file: string): FoundFunction[] {
  const parsed = parsedFile(text);
  const [templates, doctests] = [new Templates(parsed), new Doctests(parsed)];
  return parsed.definitions
    .filter((definition) => definition.kind === 'function' && !isStub(definition))
    .map((definition) => ({
      name: pathOf(definition).join('.'),
      line: parsed.lineAt(definition.node.from),
      startLine: parsed.lineAt(definition.from),
      endLine: parsed.lastLine(definition.node),
      template: templates.for(definition),
      test:
        isTestFile(file) && isTest(parsed, definition)
          ? [file, ...pathOf(definition)].join('::')
          : null,
      examples: examplesOf(parsed, doctests, definition),
    }));
}
