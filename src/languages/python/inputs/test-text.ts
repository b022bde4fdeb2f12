import { isCell } from '../../../core/cells';
import { codeOf } from '../../../core/words';
import type { Expectation, TestCall, TestWanted } from '../../inputs';
import { spellText } from './literals';

const NAME = 'test_behaviour_is_kept';
/** No import can name a folder such as `my-app`, so the test is for a place inside it. */
const OUTSIDE = /^.*[^\p{L}\p{N}_/][^/]*\//u;
/** By what a check uses, what it needs. It needs no pytest, so that it can be run anywhere. */
const IMPORTS = {
  'asyncio.': 'import asyncio',
  'contextlib.': 'import contextlib',
  'io.StringIO': 'import io',
  'numpy.': 'import numpy',
  'pathlib.': 'import pathlib',
  'threading.': 'import threading',
  'unittest.': 'import unittest',
};

const indented = (lines: string[]): string[] => lines.map((line) => `    ${line}`);
const linesOf = (parts: string[]): string[] =>
  parts.flatMap((part) => (part.trim() === '' ? [] : part.trimEnd().split('\n')));

function checkLines(call: string, expectation: Expectation, isAsync: boolean): string[] {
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
    case 'holds': {
      const { expression, holds } = expectation;
      return [run, `assert ${holds ? expression : `not (${expression})`}`];
    }
    case 'type':
      return [
        run,
        `assert type(${expectation.expression}).__name__ == ${spellText(expectation.name)}`,
      ];
    case 'length':
      return [run, `assert len(${expectation.expression}) == ${expectation.length}`];
    case 'field': {
      const { name, expression, present } = expectation;
      return [run, `assert ${present ? '' : 'not '}hasattr(${expression}, ${spellText(name)})`];
    }
    case 'key': {
      const { name, expression, present } = expectation;
      return [run, `assert ${name} ${present ? 'in' : 'not in'} ${expression}`];
    }
    case 'fields':
    case 'keys':
      return [run, `assert list(${expectation.expression}) == ${expectation.literal}`];
    case 'writes': {
      const [file, { text }] = [`pathlib.Path(${spellText(expectation.file)})`, expectation];
      return [
        call,
        text === null
          ? `assert not ${file}.exists()`
          : `assert ${file}.read_bytes().decode() == ${spellText(text)}`,
      ];
    }
    case 'settles': {
      const count = isAsync ? 'len(asyncio.all_tasks())' : 'threading.active_count()';
      return [`before = ${count}`, call, `assert ${count} <= before`];
    }
    case 'raises':
      return [
        'with unittest.TestCase().assertRaises(BaseException) as raised:',
        `    ${call}`,
        `assert type(raised.exception).__name__ == ${spellText(expectation.exception)}`,
      ];
    case 'prints':
      return [
        `with contextlib.redirect_${expectation.stream}(io.StringIO()) as printed:`,
        `    ${call}`,
        `assert printed.getvalue() == ${spellText(expectation.text)}`,
      ];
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
export function writeTest(wanted: TestWanted): string {
  const { file, names, earlier, setup, call, expectation, drains, awaited, elsewhere } = wanted;
  const module = file
    .replace(OUTSIDE, '')
    .replace(/^src\/|(\/__init__)?\.pyw?$/g, '')
    .replaceAll('/', '.');
  const made = (text: string): string => (awaited ? `await ${text}` : text);
  const before = [...earlier.flatMap((input) => [input.setup, made(input.call)]), setup];
  const isAsync = /\bawait\b/.test(codeOf([...before, made(call)].join('\n')));
  const drained = awaited ? `[item async for item in ${call}]` : `list(${call})`;
  const checks = (text: string): string[] => checkLines(text, expectation, isAsync);
  const lines = linesOf([...before, ...checks(drains ? drained : made(call))]);
  const body = [
    ...(elsewhere ? ['monkeypatch.chdir(tmp_path)'] : []),
    ...(isAsync ? ['async def check():', ...indented(lines), 'asyncio.run(check())'] : lines),
  ];
  const used = codeOf([...checks(''), isAsync ? 'asyncio.' : ''].join('\n'));
  const imports = [
    ...Object.entries(IMPORTS).flatMap(([use, line]) => (used.includes(use) ? line : [])),
    // The test of a notebook is for a cell of its own.
    ...(isCell(file) ? [] : importLines(module, names)),
  ];
  const test = [`def ${NAME}(${elsewhere ? 'monkeypatch, tmp_path' : ''}):`, ...indented(body)];
  return `${[imports.join('\n'), test.join('\n')].filter(Boolean).join('\n\n\n')}\n`;
}

/** The test runs in a scope of its own, as a module would. Its two fixtures only change the folder. */
export function testAsCall(test: string, file: string): TestCall {
  const [folder = ''] = OUTSIDE.exec(file) ?? [];
  const module = (name: string): string => `__import__("${name}")`;
  const fixtures = test.includes(`def ${NAME}()`)
    ? ''
    : `${module('os')}, ${module('tempfile')}.mkdtemp()`;
  const setup = [
    `${module('sys')}.path.append(${module('os')}.path.abspath(${spellText(folder)}))`,
    `__test__ = ${isCell(file) ? 'globals()' : '{}'}`,
    `exec(${spellText(test)}, __test__)`,
  ];
  return { setup: setup.join('\n'), call: `__test__["${NAME}"](${fixtures})` };
}
