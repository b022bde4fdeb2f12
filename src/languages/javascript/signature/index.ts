import type { Syntax } from '../../language';
import { around, FILLS, freeName, listOf, slotOf, type Form, type Slot } from '../../signature';
import { callOf, expressionFor } from '../source/templates';
import { textOf } from '../source/tree';
import { STOCK } from './builtins';
import { Modules } from './modules';
import { Shapes, type Defined } from './shapes';

const MOST_FILLERS = 2;
/** A variable named after a class must not be a keyword, or hide a global name. */
const RESERVED =
  'await break case catch class const continue debugger default delete do else enum export exports for function if import in interface let module new null package private process public require return static super switch this throw try var void while with yield';

/** A loop that puts a few things into the object, so that a longer list makes a larger one. */
function filler(shapes: Shapes, method: Defined, object: string, taken: Set<string>): Slot[] {
  const { name, slots: all } = shapes.form(method, String);
  const slots = all.filter(({ optional }) => !optional);
  if (slots.length === 0 || !FILLS.test(name!)) return [];
  const names = slots.map((slot) => freeName(slot.name, taken));
  const listed = (texts: readonly (string | undefined)[]): string =>
    texts.length > 1 ? `[${texts.join(', ')}]` : texts[0]!;
  const item: Form = { kind: 'form', slots, write: listed };
  const loop = around(
    [listOf(item)],
    (items) => `for (const ${listed(names)} of ${items}) ${object}.${name}(${names.join(', ')});`,
  );
  return [{ ...slotOf('', loop), optional: true }];
}

export const findSignature: Syntax['findSignature'] = (project, { name, line }) => {
  const modules = new Modules(project);
  const { target: module, names } = modules;
  const node = module?.functions.find((each) => each.name === name && each.line === line)?.node;
  const expression = node && expressionFor(node);
  if (!module || !node || !expression) return null;
  const shapes = new Shapes(modules);
  const firstItems =
    node.generator && !node.async
      ? (call: string): string => `((all) => Array.from(Array(6), () => all.next().value))(${call})`
      : undefined;
  const shared = { stock: STOCK, names, before: [], firstItems };
  const calling = (callee: string): Form =>
    shapes.form({ module, name, node }, (list) => callOf(node, callee, list));

  const [, className, member = ''] = /^new ([^(]+)\(.*?\)(.*)$/s.exec(expression) ?? [];
  const owner = modules.find(
    module,
    (className ?? expression).replace(/^(module\.)?exports\b.*/, 'default'),
  );
  const isOldConstructor =
    owner?.node === node && /^[A-Z]/.test(name) && /\bthis\./.test(textOf(node, module.text));
  if (owner && className && member === '') return { ...shared, call: shapes.construction(owner) };
  if (isOldConstructor) return { ...shared, call: shapes.construction(owner) };
  if (!owner || !className) return { ...shared, call: calling(expression) };

  const taken = new Set([...names, ...RESERVED.split(' ')]);
  const object = freeName(
    owner.name.replace(/^[A-Z]+(?![a-z])|^./, (start) => start.toLowerCase()),
    taken,
  );
  const making = around([shapes.instance(owner)], (made) => `const ${object} = ${made};`);
  const fillers = shapes
    .methods(owner)
    .flatMap((method) => filler(shapes, method, object, taken.add(object)))
    .slice(0, MOST_FILLERS);
  return { ...shared, call: calling(object + member), before: [slotOf('', making), ...fillers] };
};
