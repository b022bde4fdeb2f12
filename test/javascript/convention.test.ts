import { describe, expect, test } from 'vitest';
import { dedent } from '../support/workspace';
import { plain, traced, VARIANTS } from './in-process';

/** Each is a program, the steps of `f()`, and the depth of each step where that is the point. */
const TRACES: Record<string, [source: string, lines: number[], depths?: string]> = {
  'a case that is fallen into is not a step, and a callback has steps of its own': [
    `
    function f(marks = ['a', 'z']) {
      let n = 0;
      marks.forEach((m) => {
        switch (m) {
          case 'a':
            n += 1;
          case 'b':
            n += 1;
            break;
          default:
            n = 0;
        }
      });
      return n;
    }`,
    [2, 3, 4, 5, 6, 8, 9, 4, 5, 7, 11, 14],
    '112222222221',
  ],
  "a for header's step comes before its initialiser, and before each update": [
    `
    const one = () => 1;
    function f() {
      for (let i = one(); i < 3; i += one()) {
        continue;
      }
      for (;;) {
        break;
      }
    }`,
    [3, 1, 4, 3, 1, 4, 3, 1, 6, 7],
  ],
  'a for with no update is still tested on every pass': [
    `
    function f() {
      let i = 0;
      for (/* ; */ ; /* ) */ i < 2 /* ; */; /* ) */) {
        i++;
      }
      for (let j = 0; ; )
        if (j++) return;
    }`,
    [2, 3, 4, 3, 4, 3, 6, 7, 6, 7],
  ],
  'a for…of header is a step before each item is fetched': [
    `
    function* items() {
      yield 1;
      yield 2;
    }
    function f() {
      for (const x of items()) {
        x;
      }
      for (const key in {}) key;
    }`,
    [6, 2, 7, 6, 3, 7, 6, 9],
    '12112111',
  ],
  'continue runs a finally before the next test': [
    `
    function f() {
      for (const x of [1, 2]) {
        try {
          continue;
        } finally {
          x;
        }
      }
    }`,
    [2, 3, 4, 6, 2, 3, 4, 6, 2],
  ],
  'labelled jumps test only the loop that goes on': [
    `
    function f() {
      outer:
      for (const x of [1, 2]) {
        inner: for (const y of [1, 2]) {
          if (x === 1) continue outer;
          break outer;
        }
      }
      block: {
        break block;
      }
    }`,
    [3, 4, 5, 3, 4, 5, 6, 10],
  ],
  'do…while records only its while line': [
    `
    function f() {
      let i = 0;
      do {
        i++;
      } // while
      while (
        i < 2
      );
    }`,
    [2, 4, 6, 4, 6],
  ],
  'else if is a step when it is tested, and else is not': [
    `
    function f(x = 3) {
      if (x === 1) {
        return 1;
      } else if (x === 2) {
        return 2;
      } else {
        return 3;
      }
    }`,
    [2, 4, 7],
  ],
  'catch is a step when it is entered, in the frame that catches': [
    `
    function fail() {
      throw new Error();
    }
    function f() {
      try {
        fail();
        f();
      } catch {
        0;
      } finally {
        1;
      }
    }`,
    [5, 6, 2, 8, 9, 11],
    '112111',
  ],
  'steps on one line in one frame are one, but a loop test always counts': [
    `
    const g = () => 1;
    function f() {
      let a = g(); let b = g();
      if (a) b++;
      for (const x of [1, 2]) a += x;
      let i = 0; while (i < 1) i++; i++;
      do { i++; } while (i < 4);
      switch (1) { case 0: case 1: return; }
    }`,
    [3, 1, 1, 4, 5, 5, 5, 6, 6, 6, 7, 7, 7, 8],
  ],
  'a one-line function that calls itself has a step for each call': [
    `function f(n = 2) { if (n === 0) return 0; return f(n - 1); }`,
    [1, 1, 1],
    '123',
  ],
  'only an arrow with a name has a step for its expression': [
    `
    const table = {
      half: (x) =>
        x / 2,
    };
    class A {
      field = table.half(4);
      twice = (x) => x * 2;
    }
    function f() {
      return [1, 2].map((x) => x + 1).concat(new A().twice(1));
    }`,
    [10, 3, 7],
  ],
  'declarations of functions and classes, blocks and empty statements are not steps': [
    `
    function f() {
      'use strict';
      function g() {}
      class A {
        static {
          g();
        }
      }
      ;
      {
        var x;
      }
    }`,
    [6, 11],
  ],
  'tasks are recorded as they run, and resuming is not a step': [
    `
    async function task(name) {
      const before = name;
      await null;
      return before;
    }
    async function f() {
      const both = await Promise.all([task('a'), task('b')]);
      return both;
    }`,
    [7, 2, 3, 2, 3, 4, 4, 8],
    '12222111',
  ],
  'a rejected await resumes its frame in the catch': [
    `
    const g = () => 0;
    async function f() {
      try {
        await Promise.reject(1);
      } catch (error) {
        g();
      }
    }`,
    [3, 4, 5, 6, 1],
    '11112',
  ],
  'for await is tested like for': [
    `
    async function* items() {
      yield 1;
      return 2;
    }
    async function f() {
      for await (const x of items()) {
        x;
      }
      return 0;
    }`,
    [6, 2, 7, 6, 3, 9],
    '111111',
  ],
  'a generator that delegates stays on the stack, and one that is closed runs its finally': [
    `
    function* inner() {
      try {
        yield;
      } finally {
        0;
      }
    }
    function* outer() {
      yield* inner();
    }
    function f() {
      const [first] = outer();
    }`,
    [12, 9, 2, 3, 5],
    '12333',
  ],
  'only a line feed ends a line': [
    "function f() {\n  let a = '\u2028';\n  return a.charCodeAt(0);\n}",
    [2, 3],
  ],
};

describe('the trace convention', () => {
  test.each(Object.entries(TRACES))('%s', async (_name, [source, lines, depths]) => {
    const ran = await traced(dedent(source), 'f()');
    expect(ran).toMatchObject({ lines, unbalanced: 0, ending: await plain(dedent(source), 'f()') });
    if (depths) expect(ran.depths.join('')).toBe(depths);
    for (const variant of ['conditions', 'values'] as const) {
      expect((await traced(dedent(source), 'f()', variant)).lines).toEqual(lines);
    }
  });
});

/** Programs whose result would change if the added code were careless. */
const FRAGILE: Record<string, string> = {
  'lines with no semicolons':
    'function f() {\nlet a = 1\nlet b = a\n++b\nconst g = () => a++\n[b].map(g)\nif (a) b++\nelse b--\ndo a++; while (0) return [a, b]\n}',
  'a bare yield before a parenthesis':
    'function* g() { let x = yield\n(x = 5)\nreturn x }\nconst f = () => [...g()]',
  'a return before a line break': 'function f() { return\n1 }',
  'keywords with no space after them':
    'function f(){if(0);else(f.a=String)(1);return(String)(typeof[...[1]])}',
  'a call after a slash':
    'function f() { return [8/Number(2), /a/.test("a")] }\nconst g = () => /x/',
  'a directive with no semicolon': 'function f() { "use strict"\nreturn this === undefined }',
  'names of functions':
    'function f() { const a = () => 1, b = function () {}, o = { c: () => 2 }; let d; d = () => 3; return [a, b, o.c, d].map((g) => g.name + g.length) }',
  'the text of functions':
    'const a = x => x + 1\nclass B { m() { for (const x of []) continue } }\nconst c = async () => await a(1)\nconst f = () => [f, a, B, c, Function.prototype.toString].map(String)',
  'functions that share a name with a variable, a parameter or each other':
    '"use strict"; function f(c) { const was = [a.name, b(), typeof c]; var a = 1; function a() {} function b() { return 1 } function b() { return 2 } function c() {} return [was, a] }',
  hoisting: 'function f() { return g(); function g() { return h } var h = 1 }',
  'arguments and new.target':
    'function g(a) { a = 2; return [arguments[0], typeof new.target] }\nconst f = () => [g(1), new g(1)]',
  'a dangling else': 'function f() { if (1) if (0) return 1; else return 2; return 3 }',
  'a variable for each pass':
    'function f() { const all = []; for (let i = 0; i < 2; i++) all.push(() => i); for (const x of "ab") all.push(() => x); return all.map((g) => g()) }',
  'optional chains':
    'function f(a) { const o = { m() { return this } }; return [a?.b().c.d(), o?.m().m() === o, (o?.m)() === o, a?.()()] }',
  'constructors in constructors':
    'function A() { return { B: class { x = [...[1]] } } }\nfunction f() { return [new new A().B(), new (A().B)()] }',
  super:
    'class A { constructor(x) { this.x = x } m() { return 1 } }\nclass B extends A { constructor() { super(2) } m() { return super.m() + this.x } }\nconst f = () => new B().m()',
  'direct eval and with':
    'function f() { var a = 1; eval("var b = a + 1"); with ({ a: 5 }) b += a; return b }',
  'the order of microtasks':
    'async function f() { const log = []; const a = async () => { await 0; log.push(1); await 0; log.push(2) }; async function* g() { yield 1; return 2 } const p = Promise.resolve().then(() => log.push(3)).then(() => log.push(4)).then(() => log.push(5)).then(() => log.push(6)); a(); for await (const x of g()) log.push(7); await p; return log }',
  'values sent and thrown into a delegating generator':
    'function* a() { try { return yield 1 } catch (e) { return yield e } }\nfunction* b() { return yield* a() }\nfunction f() { const g = b(); return [g.next(), g.throw(5), g.next(6)] }',
  'a finally that overrules':
    'function f() { for (const x of [1]) try { return 1 } finally { continue } return 2 }',
  'getters, read once':
    'function f() { let n = 0; const o = { get x() { return ++n } }; if (o.x > 0 && !o.x) n += 10; switch (o.x) { case o.x: } return n }',
  'comma expressions and private names in tests':
    'class A { #a; static m(o) { if (#a in o, 1) while (0, !(#a in o)) return 1 } }\nconst f = () => A.m({})',
  'an undeclared name under typeof':
    'function f() { if (typeof nothing === "undefined") return 1 }',
  'the message of an error': 'function f() { for (const x of f.length) x }',
  'a comment at the very end': 'const f = () => 1 // no line feed',
  'a hashbang': '#!/usr/bin/env node\nconst f = () => ({ a: 1 })',
};

test.each(Object.entries(FRAGILE))('instrumenting does not disturb %s', async (_name, source) => {
  const expected = await plain(source, 'f()');
  expect(expected).not.toMatch(/ReferenceError|SyntaxError/);
  for (const variant of VARIANTS)
    expect((await traced(source, 'f()', variant)).ending, variant).toBe(expected);
});
