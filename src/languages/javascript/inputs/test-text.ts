import type * as t from '@babel/types';
import type { Expectation, TestCall, TestWanted } from '../../inputs';
import { textOf } from '../source/tree';
import { parseInput } from './literals';

const linesOf = (text: string): string[] => (text.trim() === '' ? [] : text.trimEnd().split('\n'));
const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);

const WORK =
  'process.getActiveResourcesInfo().filter((kind) => /Timeout|Immediate|FSReq/.test(kind))';

/** `call` is awaited already. */
function checkLines(call: string, expectation: Expectation): string[] {
  const run = `const result = ${call};`;
  switch (expectation.kind) {
    case 'equals':
      return [run, `assert.deepEqual(${expectation.expression}, ${expectation.literal});`];
    case 'shows':
      return [
        run,
        `assert.equal(String(${expectation.expression}), ${JSON.stringify(expectation.text)});`,
      ];
    case 'shared':
      return [run, `assert.equal(${expectation.expression}, ${expectation.other});`];
    case 'separate':
      return [run, `assert.notEqual(${expectation.expression}, ${expectation.other});`];
    case 'holds':
      return [run, `assert.equal(${expectation.expression}, ${expectation.holds});`];
    case 'type':
      return [
        run,
        `assert.equal(${expectation.expression}.constructor.name, ${quoted(expectation.name)});`,
      ];
    case 'length':
      return [run, `assert.equal(${expectation.expression}.length, ${expectation.length});`];
    case 'field': {
      const { name, expression, present } = expectation;
      return [run, `assert.equal(${quoted(name)} in ${expression}, ${present});`];
    }
    case 'key': {
      const { name, expression, present } = expectation;
      return [run, `assert.equal(${expression}.has(${name}), ${present});`];
    }
    case 'fields':
      return [
        run,
        `assert.deepEqual(Object.keys(${expectation.expression}), ${expectation.literal});`,
      ];
    case 'keys':
      return [
        run,
        `assert.deepEqual([...${expectation.expression}.keys()], ${expectation.literal});`,
      ];
    case 'writes': {
      const [file, { text }] = [quoted(expectation.file), expectation];
      return [
        `${call};`,
        text === null
          ? `assert.equal(fs.existsSync(${file}), false);`
          : `assert.equal(fs.readFileSync(${file}, 'utf8'), ${JSON.stringify(text)});`,
      ];
    }
    case 'settles':
      return [
        `const pending = () =>`,
        `  ${WORK}.length;`,
        'const before = pending();',
        `${call};`,
        "assert.ok(pending() <= before, 'work is pending');",
      ];
    case 'raises': {
      const type = `(error) => error?.constructor.name === ${JSON.stringify(expectation.exception)}`;
      return [`await assert.rejects(async () => ${call}, ${type});`];
    }
    case 'prints':
      return [
        `const write = t.mock.method(process.${expectation.stream}, 'write', () => true);`,
        `${call};`,
        'write.mock.restore();',
        "const output = write.mock.calls.map((call) => call.arguments[0]).join('');",
        `assert.equal(output, ${JSON.stringify(expectation.text)});`,
      ];
    case 'ends':
      return [`${call}; // must return`];
  }
}

const quoted = (text: string): string => JSON.stringify(text).replace(/^"([^']*)"$/, "'$1'");

/** The name of what the file exports as a whole, and whether it is a CommonJS module. */
function exportsOf(text: string): { whole: string | undefined; isCommon: boolean } {
  const body = parseInput(text)?.body ?? [];
  const [whole] = body.flatMap((node): t.Node[] => {
    if (node.type === 'ExportDefaultDeclaration') return [node.declaration];
    const set = node.type === 'ExpressionStatement' ? node.expression : undefined;
    return set?.type === 'AssignmentExpression' && textOf(set.left, text) === 'module.exports'
      ? [set.right]
      : [];
  });
  const named = whole && 'id' in whole ? whole.id : whole;
  return {
    whole: named?.type === 'Identifier' ? named.name : undefined,
    isCommon:
      !body.some(({ type }) => /^(Import|Export)/.test(type)) && /\b(exports|require)\b/.test(text),
  };
}

/** An `import` cannot stand inside the test. */
function partImports(setup: string): { imports: string[]; rest: string[] } {
  const found = parseInput(setup)?.body.filter(({ type }) => type === 'ImportDeclaration') ?? [];
  const rest = found.reduceRight(
    (text, { start, end }) => text.slice(0, start!) + text.slice(end!).trimStart(),
    setup,
  );
  return { imports: found.map((node) => textOf(node, setup)), rest: linesOf(rest) };
}

/** A test for Node's own runner. It stands beside the file, as the set-up's imports expect. */
export function writeTest({
  file,
  text,
  names,
  earlier,
  setup,
  call,
  expectation,
  drains,
  elsewhere,
}: TestWanted): string {
  const { whole, isCommon } = exportsOf(text);
  const imports = new Set(
    [...earlier, { setup }].flatMap((input) => partImports(input.setup).imports),
  );
  const load = (what: string, from: string): string =>
    isCommon && imports.size === 0
      ? `const ${what} = require(${quoted(from)});`
      : `import ${what} from ${quoted(from)};`;
  const [own, parts] = [`./${file.split('/').at(-1)}`, names.filter((name) => name !== whole)];
  const body = [
    ...(elsewhere ? ['process.chdir(fs.mkdtempSync(`${os.tmpdir()}/test-`));'] : []),
    ...earlier.flatMap((input) => {
      const lines = [...partImports(input.setup).rest, `await ${input.call};`];
      return lines.length === 1 ? lines : ['{', ...indented(lines), '}'];
    }),
    ...partImports(setup).rest,
    ...checkLines(drains ? `[...(await ${call})]` : `await ${call}`, expectation),
  ];
  return [
    ...(file.includes('/') ? [`// Beside ${quoted(file)}`] : []),
    load('assert', 'node:assert/strict'),
    ...(elsewhere || expectation.kind === 'writes' ? [load('fs', 'node:fs')] : []),
    ...(elsewhere ? [load('os', 'node:os')] : []),
    load('test', 'node:test'),
    ...(parts.length < names.length ? [load(whole!, own)] : []),
    ...(parts.length > 0 ? [load(`{ ${parts.join(', ')} }`, own)] : []),
    ...imports,
    '',
    `test('behaviour is kept', async (${expectation.kind === 'prints' ? 't' : ''}) => {`,
    ...indented(body),
    '});',
    '',
  ].join('\n');
}

/** The test's file as it is, but for a `test` that only keeps the test's body. */
export function testAsCall(test: string, file: string): TestCall {
  const text = test.replace(
    /^(import test from |const test = require\()'node:test'.*/m,
    'const test = (_name, body) => (test.body = body);',
  );
  const beside = file.replace(
    /\.\w+$/,
    (ending) => `.behaviour${ending === '.cjs' && /^import /m.test(test) ? '.mjs' : ending}`,
  );
  const context = test.includes('t.mock') ? "{ mock: require('node:test').mock }" : '';
  return { module: { file: beside, text }, setup: '', call: `test.body(${context})` };
}
