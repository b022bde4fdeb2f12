/** Prints, as JSON, how some calls end in a file's scope. Its input is the calls, as JSON. */
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';

const WHOLE = { depth: null, maxArrayLength: null, maxStringLength: null, breakLength: Infinity };

/** Seeded inputs for one call. */
function drawFrom(seed) {
  let drawn = 0;
  const next = () => createHash('sha256').update(`${seed} ${drawn++}`).digest().readUInt32LE();
  const draw = {
    arguments: [],
    int: (low, high) => low + (next() % (high - low + 1)),
    pick: (...choices) => choices[draw.int(0, choices.length - 1)],
    many: (make, most) => Array.from({ length: draw.int(0, most) }, () => make()),
    text: (alphabet, most) => draw.many(() => draw.pick(...alphabet), most).join(''),
    /** What the call leaves in this argument is part of its outcome. */
    watched(argument) {
      draw.arguments.push(argument);
      return argument;
    },
  };
  return draw;
}

const [file, setup] = process.argv.slice(2);
// Only code inside the file sees the names that it does not export.
const opened = path.join(path.dirname(file), `opened-${path.basename(file)}`);
const door = `{ ${setup}\nglobalThis.evaluateInside = (call, draw) => eval(call); }`;
writeFileSync(opened, `${readFileSync(file, 'utf8')}\n;${door}\n`);
await import(pathToFileURL(opened).href);

const outcomes = (await json(process.stdin)).map((call, seed) => {
  const draw = drawFrom(seed);
  try {
    const result = globalThis.evaluateInside(call, draw);
    return { returned: true, text: inspect([result, ...draw.arguments], WHOLE) };
  } catch (error) {
    return { returned: false, text: String(error) };
  }
});
console.log(JSON.stringify(outcomes));
