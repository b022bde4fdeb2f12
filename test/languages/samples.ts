import { devPython } from '../../scripts/tools/python';

/** The same small project, written once in each language. A comment such as `@hot` names its line. */
export interface Samples {
  runtime: () => string | undefined;
  /** The name of the target file. */
  file: string;
  /**
   * It prints `loaded` as it loads, and has these functions:
   *
   * - `sign(x)` tests `x < 0` (`@test`), and returns -1 (`@negative`) or 1.
   * - `fail()` raises an `Odd` with the message `no`. `crash()` ends the process.
   * - `spin()` loops (`@loop`) over one statement (`@body`) for ever.
   * - `echo()` prints its standard input. `flood()` prints 3 MB.
   * - `hold()` makes 20 MB (`@allocates`). `work()` computes for about 50 ms (`@hot`).
   * - `tally(n)` adds 0 to n - 1 to `total` in a `for` (`@tally`), beside a list called `seen`.
   * - `log(mark)` appends to log.txt. `coin()` returns a random number (`@draws`).
   */
  program: string;
  /** A file with one test, which checks that `sign(-2)` is -1; its id; and an id that it lacks. */
  test: { file: string; text: string; id: string; unknownId: string };
  /** A file that imports a package that is not installed. */
  missingImport: string;
}

export const SAMPLES: Partial<Record<string, Samples>> = {
  python: {
    runtime: devPython,
    file: 'sample.py',
    program: `
      import os, random, sys
      print('loaded')
      class Odd(Exception): pass
      def sign(x):
          if x < 0:  # @test
              return -1  # @negative
          return 1
      def fail():
          raise Odd('no')
      def crash():
          os._exit(4)
      def spin():
          while True:  # @loop
              pass  # @body
      def echo():
          print(sys.stdin.read())
      def flood():
          print('x' * 3_000_000)
      def hold():
          held = bytearray(20_000_000)  # @allocates
          return len(held)
      def work():
          total = sum(i % 7 for i in range(1_000_000))  # @hot
          return total
      def tally(n):
          total, seen = 0, []
          for i in range(n):  # @tally
              total += i
          late = total
          return late
      def log(mark):
          with open('log.txt', 'a') as file:
              file.write(mark)
      def coin():
          return random.random()  # @draws
    `,
    test: {
      file: 'test_sample.py',
      text: 'from sample import sign\ndef test_sign():\n    assert sign(-2) == -1\n',
      id: 'test_sample.py::test_sign',
      unknownId: 'test_sample.py::test_nothing',
    },
    missingImport: 'import no_such_package\n',
  },

  javascript: {
    runtime: () => process.env.FORETRACE_TEST_NODE,
    file: 'sample.js',
    program: `
      const fs = require('fs');
      console.log('loaded');
      class Odd extends Error {}
      function sign(x) {
        if (x < 0) // @test
          return -1; // @negative
        return 1;
      }
      function fail() { throw new Odd('no'); }
      function crash() { process.kill(process.pid, 'SIGKILL'); }
      function spin() {
        while (true) // @loop
          spin.n++; // @body
      }
      function echo() { console.log(fs.readFileSync(0, 'utf8')); }
      function flood() { console.log('x'.repeat(3e6)); }
      function hold() {
        const held = new Uint8Array(20e6); // @allocates
        return held.length;
      }
      function work() {
        let total = 0;
        for (let i = 0; i < 2e7; i++) total = (total + i) % 7; // @hot
        return total;
      }
      function tally(n) {
        let total = 0, seen = [];
        for (let i = 0; i < n; i++) // @tally
          total += i;
        const late = total;
        return late;
      }
      function log(mark) { fs.appendFileSync('log.txt', mark); }
      function coin() {
        return Math.random(); // @draws
      }
      module.exports = { sign };
    `,
    test: {
      file: 'sample.test.js',
      text: `
        const { test } = require('node:test');
        const assert = require('node:assert');
        const { sign } = require('./sample');
        test('sign', () => assert.equal(sign(-2), -1));
      `,
      id: 'sample.test.js::sign',
      unknownId: 'sample.test.js::nothing',
    },
    missingImport: "require('no-such-package');\n",
  },
};
