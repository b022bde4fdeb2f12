import fc from 'fast-check';
import { expect, test } from 'vitest';
import { judgePrinted } from '../../src/core/score/printed';
import { joinArguments, splitArguments } from '../../src/core/script';
import { languageOf } from '../../src/languages/registry';
import { readReply } from '../../src/predict/reply';

const judged = (stdout: string, said: string) =>
  judgePrinted({ stdout, stderr: '', cut: false }, said);
const numbers = (count: number) => Array.from({ length: count }, (_, at) => `${at}\n`).join('');

test.each([
  ['a\r\nb  \r\n\r\n', 'a\nb', 'right', null],
  ['', '\n', 'right', null],
  ['\x1b[1;31mred\x1b[0m\n', 'red', 'right', null],
  ['<m.A object at 0x7f3a2c>\n', '<m.A object at 0x...>', 'right', null],
  ["{'b', 'a'}\n", "{'a', 'b'}", 'right', null],
  [numbers(900), numbers(50), 'right', null],
  [`${'x'.repeat(200)}yz\n`, 'x'.repeat(200), 'right', null],
  ['wait\n...\ndone\n', 'wait\n...\ndone', 'right', null],
  [numbers(9), '0\n1\n...\n8', 'cut', 3],
  ['0\n', '0\n...', 'wrong', 2],
  [numbers(900), numbers(49), 'wrong', 50],
  ['a\n2.0\n', 'a\n2', 'wrong', 2],
  ['  a\n', 'a', 'wrong', 1],
  ['a\n\nb\n', 'a\nb', 'wrong', 2],
  ['0xff\n', '0xfe', 'wrong', 1],
  ["{'a': 1, 'b': 2}\n", "{'b': 2, 'a': 1}", 'wrong', 1],
  ['', 'a', 'wrong', 1],
])('output %# is judged', (real, said, verdict, line) => {
  expect(judged(real, said)).toEqual({ verdict, line });
});

test.each([
  '{"trace": [1, 2], "outcome": {"kind": "returned"}, "stdout": "Result: 5\\n[7, 8]\\n"}',
  '{"stdout": "Result: 5\n[7, 8]", "trace": [1, 2], "outcome": "returned", "confidence": {"stdout": 0.9}}',
  '{"trace": [1, 2], "outcome": {"kind": "returned", "output": "Result: 5\\n[7, 8]"}}',
  "{'trace': [1, 2], 'output': ['Result: 5', '[7, 8]'], 'outcome': {'kind': 'returned'}}",
  'Trace: [1, 2]\nOutcome: returned\n\n**Output:**\n```text\nResult: 5\n[7, 8]\n```',
  'Output:\n```\ndraft\n```\n```json\n{"trace": [1, 2], "outcome": "returned", "stdout": "Result: 5\\n[7, 8]"}\n```',
])('what is printed is read, and is taken for no other field: %s', (reply) => {
  const { predicted, unread } = readReply(reply, { prints: true });
  expect(predicted).toMatchObject({ trace: [1, 2], outcome: { kind: 'returned' } });
  expect([predicted!.stdout!.trimEnd(), predicted!.outcome!.value, unread]).toEqual([
    'Result: 5\n[7, 8]',
    undefined,
    [],
  ]);
  expect(readReply(reply).predicted?.stdout ?? null).toBeNull();
});

test('any text survives a reply, and a reply that breaks off gives all of it or none', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom('\n', '"trace": [9]', '"stdout": "x"', '```', '\\', '}'),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.nat(), (pieces, end) => {
      const stdout = pieces.join('');
      const reply = JSON.stringify({ trace: [3], stdout, seconds: 2 });
      expect(readReply(reply, { prints: true }).predicted).toMatchObject({
        trace: [3],
        stdout,
        seconds: 2,
      });
      const cut = readReply(reply.slice(0, end % reply.length), { prints: true, brokenOff: true });
      expect([null, stdout]).toContain(cut.predicted?.stdout ?? null);
    }),
  );
});

test('a line of arguments is split as it was joined, with nothing expanded', () => {
  expect(splitArguments(String.raw` C:\in.txt --name="Ann Lee" '$x "y"' "" *`)).toEqual([
    ...[String.raw`C:\in.txt`, '--name=Ann Lee', '$x "y"', '', '*'],
  ]);
  expect(splitArguments('a "b')).toBeNull();
  fc.assert(
    fc.property(
      fc.array(fc.string()),
      (args) => void expect(splitArguments(joinArguments(args))).toEqual(args),
    ),
  );
});

const [guard, top] = [
  { line: 2, guarded: true },
  { line: 1, guarded: false },
];

test.each([
  ['a.py', 'def main(): pass\nif __name__ == "__main__":\n    main()\n', guard],
  ['a.py', "import a\nif '__main__' == __name__: a.go()\n", guard],
  ['a.py', 'n = int(input())\n', top],
  ['a.py', 'for i in range(3):\n    print(i)\n', top],
  ['a.py', 'def play(): pass\nplay()\n', top],
  ['a.py', '__all__ = []\ndef reset(): pass\nreset()\n', null],
  ['a.js', '#!/usr/bin/env node\nrequire("./cli").go();\n', top],
  ['a.py', 'import re\nP = re.compile("a")\ndef f():\n    print(1)\nclass A:\n    x = f()\n', null],
  ['a.py', 'T = {}\ndef _fill(): pass\n_fill()\nfor k in "ab":\n    T.update({k: 1})\n', null],
  ['a.py', 'try:\n    import x\nexcept ImportError:\n    print("no x")\n', null],
  ['a.js', 'function main() {}\nif (require.main === module) main();\n', guard],
  [
    'a.mjs',
    'const go = () => 1;\nif (import.meta.url === `file://${process.argv[1]}`) go();\n',
    guard,
  ],
  ['a.ts', 'async function go(): Promise<void> {}\ngo().catch(console.error);\n', top],
  ['a.js', '(async () => {\n  console.log(await 1);\n})();\n', top],
  [
    'a.js',
    'const f = () => console.log(1);\nconst T = new Map();\nT.set(1, f);\nmodule.exports = f;\n',
    null,
  ],
  ['a.ts', 'export const f = () => 1;\nif (import.meta.vitest) { it("f", () => f()); }\n', null],
])('%s is a script or a library: %j', async (file, text, found) => {
  expect((await languageOf(file).syntax()).findScript(text, file)).toEqual(found);
});
