import vm from 'node:vm';
import { compile } from '../../src/languages/javascript/probe/compile/compiler.entry';
import {
  isMarking,
  numberSites,
  type Site,
  type Variant,
} from '../../src/languages/javascript/probe/compile/job';
import type { Sources } from '../../src/languages/javascript/probe/load/sources';
import { loadBundle } from '../../scripts/trust/javascript-instrument';
import { Runtime } from '../../src/languages/javascript/probe/runtime';

/** The instrumenter without a probe's process, so that a test can try hundreds of programs. */

let events: number[] = [];
const same = <T>(value: T): T => value;
const runtime = new Runtime({ recipe: { request: {} } } as Sources, {
  step: (site) => events.push(site),
  members: {
    held: same,
    sized: same,
    operand: same,
    clause: same,
    decided: same,
    tried: same,
    reading: true,
  },
  marks: new Int32Array(2),
});
runtime.members.register = () => {};

export interface Ran {
  /** The value as JSON, or the error. */
  ending: string;
  lines: number[];
  depths: number[];
  /** For each step, which call it was in. A resumed call counts as a new one. */
  frames: number[];
  /** Frames that were opened and never closed. */
  unbalanced: number;
}

async function evaluate(code: string, call: string, filename = 'program.js'): Promise<string> {
  const context = vm.createContext({});
  runtime.shareWith(vm.runInContext('this', context));
  vm.runInContext(code, context, { filename });
  events = [];
  try {
    return JSON.stringify(await vm.runInContext(call, context)) ?? 'undefined';
  } catch (error) {
    return `threw ${String(error)}`;
  }
}

export const plain = evaluate;

/** With no `call`, the text runs as a script. */
export async function traced(
  text: string,
  call: string | null,
  variant: Variant = 'steps',
  file = 'program.js',
): Promise<Ran> {
  const job = {
    file,
    text,
    variant,
    declaredModule: false,
    isTarget: false,
    isMain: call === null,
    watch: null,
    test: null,
  };
  const { code, sites } = compile(
    { ...job, options: { useDefineForClassFields: true } },
    () => 'commonjs',
    loadBundle,
  );
  const ready = numberSites(code, 0);
  const ending = await (call === null
    ? evaluate('', `(()=>{try{${ready}}finally{__ft.topEnds()}})()`)
    : evaluate(ready, call));
  const ran: Ran = { ending, lines: [], depths: [], frames: [], unbalanced: 0 };
  // These report statements, and no frames.
  if (isMarking(variant)) return ran;
  const stack: number[] = [];
  events.forEach((event, at) => {
    const { kind, line }: Site = sites[event]!;
    if (kind === 'leave' && stack.pop() === undefined) ran.unbalanced++;
    if (kind !== 'leave' && kind !== 'step') stack.push(at);
    if (kind !== 'step' && kind !== 'enter-step') return;
    ran.lines.push(line);
    ran.depths.push(stack.length);
    ran.frames.push(stack.at(-1)!);
  });
  ran.unbalanced += stack.length;
  return ran;
}

export const VARIANTS: Variant[] = ['steps', 'conditions', 'values', 'marks', 'memory', 'calls'];
