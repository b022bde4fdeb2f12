import path from 'node:path';
import { orNothing } from '../../core/errors';
import type { FoundFunction, FoundScript, Syntax } from '../language';
import { inputs } from './inputs';
import { findSignature } from './signature';
import { findReached } from './signature/reached';
import { commentFinder, examplesIn } from './source/examples';
import { findTests, isTestFile } from './source/find-tests';
import { ANONYMOUS } from './source/names';
import { parseHalfTyped, parseSource } from './source/parse';
import { planOf } from './source/plan';
import { scriptIn } from './source/script';
import { callTemplate } from './source/templates';
import { testCallsIn } from './source/test-calls';
import { tokensIn } from './source/tokens';
import { bare, firstLine, lastLine, parentOf } from './source/tree';
import { findUsages } from './source/usages';
import { findVariables } from './variables';

let latest: { source: string; file: string; parsed: ReturnType<typeof parseHalfTyped> } | undefined;

/** The lenses ask for a text's functions and then for its script, which must not parse it twice. */
function parsedFile(source: string, file: string): ReturnType<typeof parseHalfTyped> {
  if (latest?.source !== source || latest.file !== file)
    latest = { source, file, parsed: parseHalfTyped(source, file) };
  return latest.parsed;
}

function findScript(source: string, file: string): FoundScript | null {
  const parsed = parsedFile(source, file);
  return parsed && scriptIn(parsed.ast.program, parsed.text);
}

const findTokens: Syntax['findTokens'] = (source, file) => {
  const parsed = parsedFile(source, file);
  return parsed && tokensIn(parsed.ast.program, parsed.text, source);
};

function findFunctions(source: string, file: string): FoundFunction[] {
  const parsed = parsedFile(source, file);
  if (parsed === null) return [];
  const { ast, text } = parsed;
  const { functions } = planOf(ast, text);
  const commentOn = commentFinder(ast, text);
  const own = new Set(functions.map(({ item }) => item.name.split('.')[0]!));
  const lines = source.split('\n').length;
  const declaresTests = isTestFile(file) || text.includes('node:test');
  const tests = declaresTests ? testCallsIn(ast.program, text) : [];
  const testBodies = new Set(tests.map(({ body }) => bare(body)));

  const named = functions.flatMap(({ node, item }): FoundFunction[] => {
    if (node.type === 'StaticBlock' || item.name.endsWith(ANONYMOUS) || testBodies.has(node))
      return [];
    const [last, holder] = item.name.split('.').reverse();
    const constructs = last === 'constructor';
    const comment = commentOn(node) ?? (constructs ? commentOn(parentOf(parentOf(node)!)!) : '');
    const called = (constructs && holder) || (last === 'default' ? path.parse(file).name : last!);
    const template = callTemplate(node);
    const examples =
      comment && template && last !== 'default' ? examplesIn(comment, called, file, own) : [];
    const { name, line, startLine, endLine } = item;
    return [
      { name, line, startLine, endLine: Math.min(endLine, lines), template, test: null, examples },
    ];
  });
  const declared = tests.map(({ node, title }): FoundFunction => {
    const line = firstLine(node);
    const endLine = Math.min(lastLine(node), lines);
    return {
      name: title,
      line,
      startLine: line,
      endLine,
      template: null,
      test: title,
      examples: [],
    };
  });
  return [...named, ...declared].sort((a, b) => a.startLine - b.startLine);
}

export const syntax: Syntax = {
  findFunctions,
  findReached,
  findScript,
  findSignature,
  findVariables,
  findTests,
  findTokens,
  findUsages,
  inputs,
  parses: (text, file) => orNothing(() => parseSource(text, file)) !== undefined,
};
