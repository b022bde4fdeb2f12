import { readFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quizOf } from '../../src/classroom/quiz';
import { guessFromStructure } from '../../src/core/baseline';
import { InputError } from '../../src/core/errors';
import { judge } from '../../src/core/judge';
import { groupBy } from '../../src/core/lists';
import type { Run } from '../../src/core/run';
import { readExpression } from '../../src/languages/python/expressions';
import { bind } from '../../src/debug/breakpoints';
import { recordCall } from '../../src/debug/launch';
import { MOVES, QUERIES } from '../../src/debug/requests';
import { Stage } from '../../src/debug/stage';
import { buildPrompt } from '../../src/predict/prompt';
import { suppliedAsker } from '../../src/predict/asker';
import { runDocument } from '../../src/check/report/document';
import { renderMarkdown } from '../../src/document/markdown';
import { hoverText } from '../../src/check/report/overlay/hovers';
import { verdictLine } from '../../src/check/report/overlay/lens';
import { lineMarks } from '../../src/check/report/overlay/marks';
import { presentationOf } from '../../src/classroom/present';
import { slidesOf } from '../../src/classroom/slides';
import { renderTerminal } from '../../src/document/terminal';
import { renderTraceDiff } from '../../src/check/report/text/diff';
import { renderTraceText } from '../../src/check/report/text/listing';
import { comparisonsOf } from '../../src/check/report/view/comparisons';
import { factsByLine } from '../../src/check/report/view/facts';
import { SAVED_RUN } from '../../src/check/run-file';
import { parseStored } from '../../src/results/stored';
import { fuzzRuns } from '../support/fuzz';
import { workspace } from '../support/workspace';

/** It has variables, output, recursion and another thread, which the saved fixture lacks. */
function recorded(): Promise<Run> {
  const dir = workspace({
    'a.py': `
      import threading
      def down(n, seen):
          if n:
              seen.append({"n": n})
              down(n - 1, seen)
          else:
              print("end")
      def f():
          thread = threading.Thread(target=down, args=(0, []))
          thread.start(); thread.join()
          for n in [1, 0]:
              down(n, [])
    `,
  });
  const reply = '{"trace": [9, 10, 11, 12, 3, 6, 7, 11, 99], "threads": [[3, 7]], "seconds": "x"}';
  const spec = { file: path.join(dir, 'a.py'), call: 'f()' };
  return recordCall(spec, [suppliedAsker(reply, 'reply')], {});
}

const fixture = async (): Promise<Run> =>
  JSON.parse(readFileSync(path.join(__dirname, '../fixtures/formats/run-1.ftrace'), 'utf8'));

/** A refusal with a cause is as good as an answer. */
function orRefused<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function everyView(run: Run): unknown[] {
  const byPrediction = [null, ...run.predictions].map((prediction) => [
    prediction && [judge(run, prediction), orRefused(() => renderTraceDiff(run, prediction))],
    [hoverText(run, prediction, { isHeader: true }), verdictLine(run, prediction)],
    run.sources.map(({ file }) => [
      lineMarks(run, prediction, file),
      [...factsByLine(run, prediction, file).values()].map((facts) =>
        hoverText(run, prediction, { facts }),
      ),
    ]),
  ]);
  return [
    [runDocument(run), comparisonsOf(run).map(slidesOf), byPrediction, quizOf(run)],
    [
      renderTerminal(runDocument(run), { colour: false, width: 80 }),
      renderMarkdown(runDocument(run)),
    ],
    [orRefused(() => renderTraceText(run)), orRefused(() => presentationOf(run))],
    [buildPrompt(run, 'direct'), guessFromStructure(run)],
  ];
}

/** Steps through all of it, and looks at everything at each stop. */
function replayed(run: Run): unknown[] {
  const seen: unknown[] = [];
  const stage = orRefused(
    () => new Stage({ run, locations: [] }, (_, body) => seen.push(body), readExpression),
  );
  if (stage === undefined) return seen;
  const { replay } = stage;
  const lines = { toClient: (n: number) => n, fromClient: (n: number) => n, firstColumn: 1 };
  const args = { frameId: 2, expression: 'seen[0]["n"]', source: { sourceReference: 1 }, line: 3 };
  stage.show(stage.begin(true), true);
  const breakpoint = bind(replay, 0, { id: 1, line: 3, condition: 'n == 1' });
  if ('place' in breakpoint) replay.setBreakpoints([breakpoint]);
  const steps = Array<string>(replay.timeline.length).fill('stepIn');
  for (const move of [...steps, ...MOVES.keys()]) {
    orRefused(() => stage.show(MOVES.get(move)!(replay, args as never), true));
    for (const query of QUERIES.values()) {
      seen.push(orRefused(() => query(stage, args as never, lines)));
    }
    for (let reference = 1; reference < 9; reference++) {
      seen.push(stage.inspector.variables(reference));
    }
  }
  return seen;
}

type Slot = (string | number)[];

function slotsIn(value: unknown, at: Slot = []): Slot[] {
  const children = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...at, key], ...slotsIn(child, [...at, key])]);
}

/** Mostly of the same type, since the schema refuses the others at once. */
function changesOf(old: unknown): unknown[] {
  if (Array.isArray(old)) return [[], old.slice(1), old.toReversed(), [...old, ...old], null];
  if (typeof old === 'string') return ['', 'x:1', '__proto__', old.slice(0, old.length / 2), null];
  if (typeof old === 'boolean') return [!old];
  if (typeof old === 'object' && old !== null) return [null, undefined];
  return [-1, 0, 1, 2, 3, 2.5, 7, 12, 9_999_999, 10_000_002, 20_000_001, 1e9, 1e300, null];
}

test.each([
  ['a saved run', fixture],
  ['a run with its variables', recorded],
])(
  'whatever is changed in %s, it is refused, or every view and the replay work',
  async (_, make) => {
    const text = JSON.stringify(await make());
    // Each kind of slot is as likely as another, however long its list is.
    const kinds = groupBy(slotsIn(JSON.parse(text)), (slot) => slot.join().replace(/\d+/g, ''));
    const change = fc.tuple(
      fc.oneof(...[...kinds.values()].map((slots) => fc.constantFrom(...slots))),
      fc.nat(99),
    );
    let accepted = 0;
    fc.assert(
      fc.property(fc.array(fc.noBias(change), { minLength: 1, maxLength: 2 }), (changes) => {
        const data = JSON.parse(text);
        for (const [slot, nth] of changes) {
          const holder = slot.slice(0, -1).reduce((node, key) => node?.[key], data);
          if (typeof holder !== 'object' || holder === null) continue;
          const old = holder[slot.at(-1)!];
          const all = changesOf(old);
          holder[slot.at(-1)!] = all[nth % all.length];
        }
        const run = orRefused(() => parseStored(JSON.stringify(data), 'a.ftrace', SAVED_RUN));
        if (run === undefined) return;
        accepted++;
        const shown = JSON.stringify([everyView(run), replayed(run)]);
        expect(/.{0,60}(\bundefined\b|NaN|Infinity).{0,20}/.exec(shown)?.[0]).toBeUndefined();
      }),
      fuzzRuns(120),
    );
    expect(accepted).toBeGreaterThan(20);
  },
);
