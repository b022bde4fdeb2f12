import { isCell } from '../../../core/cells';
import type { Expectation, TestWanted } from '../../inputs';
import { spellText } from './literals';

function checkLines(call: string, expectation: Expectation): string[] {
  const run = `result = ${call}`;
  switch (expectation.kind) {
    case 'equals': {
      const { expression, literal } = expectation;
      const test = `${/^(None|True|False)$/.test(literal) ? 'is' : '=='} ${literal}`;
      return [run, `assert ${expression} ${test}`];
    }
    case 'shows':
      return [run, `assert repr(${expectation.expression}) == ${spellText(expectation.text)}`];
    case 'shared':
      return [run, `assert ${expectation.expression} is ${expectation.other}`];
    case 'separate':
      return [run, `assert ${expectation.expression} is not ${expectation.other}`];
    case 'raises':
      return [`with pytest.raises(${expectation.exception}):`, `    ${call}`];
    case 'prints': {
      const stream = expectation.stream.replace('std', '');
      const test = `assert capsys.readouterr().${stream} == ${spellText(expectation.text)}`;
      return ['capsys.readouterr()', call, test];
    }
    case 'ends':
      return [`${call}  # must return`];
  }
}

function importLines(module: string, names: string[]): string[] {
  if (names.length === 0) return [];
  if (/^(?!\d)[\p{L}\p{N}_.]+$/u.test(module)) return [`from ${module} import ${names.join(', ')}`];
  const imported = `import_module(${spellText(module)})`;
  return [
    'from importlib import import_module',
    '',
    ...names.map((name) => `${name} = ${imported}.${name}`),
  ];
}

/** A pytest test. */
export function writeTest({ file, names, earlier, setup, call, expectation }: TestWanted): string {
  // No import can name a folder such as `my-app`, so the test is for a place inside it.
  const module = file
    .replace(/^(.*[^\p{L}\p{N}_/][^/]*\/)?(src\/)?|(\/__init__)?\.pyw?$/gu, '')
    .replaceAll('/', '.');
  const imports = [
    ...(expectation.kind === 'raises' ? ['import pytest'] : []),
    // The test of a notebook is for a cell of its own.
    ...(isCell(file) ? [] : importLines(module, names)),
  ];
  const body = [
    ...earlier.flatMap((input) => [input.setup, input.call]),
    setup,
    ...checkLines(call, expectation),
  ].flatMap((part) => (part.trim() === '' ? [] : part.trimEnd().split('\n')));
  const fixture = expectation.kind === 'prints' ? 'capsys' : '';
  const test = [`def test_behaviour_is_kept(${fixture}):`, ...body.map((line) => `    ${line}`)];
  return `${[imports.join('\n'), test.join('\n')].filter(Boolean).join('\n\n\n')}\n`;
}
