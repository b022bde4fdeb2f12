import type { Syntax } from '../../language';
import { around, FILLS, freeName, listOf, slotOf, type Form, type Slot } from '../../signature';
import { isStub } from '../syntax/functions';
import { callOf } from '../syntax/templates';
import { isDecorated, pathOf } from '../syntax/tree';
import { Modules, type Defined } from './modules';
import { Shapes } from './shapes';

const MOST_FILLERS = 2;
/** A variable named after a class must not be a keyword, or hide a built-in name. */
const RESERVED =
  'and as assert async await break class continue def del else except for from global if import in is lambda not or pass raise return try while with yield bool bytes dict filter float format id input int iter len list map max min next object range set slice str sum tuple type';

/** A loop that puts a few things into the object, so that a longer list makes a larger one. */
function filler(shapes: Shapes, method: Defined, object: string, taken: Set<string>): Slot[] {
  const { name } = method.definition;
  const slots = shapes.form(method, String).slots.filter(({ optional }) => !optional);
  if (slots.length === 0) return [];
  const names = slots.map((slot) => freeName(slot.name, taken));
  const item: Form = {
    kind: 'form',
    slots,
    write: (given) => (given.length > 1 ? `(${given.join(', ')})` : given[0]!),
  };
  const statement =
    name === '__setitem__'
      ? `${object}[${names[0]}] = ${names[1]}`
      : `${object}.${name}(${names.join(', ')})`;
  const loop = around([listOf(item)], (all) => `for ${names.join(', ')} in ${all}: ${statement}`);
  return [{ ...slotOf('', loop), optional: true }];
}

export const findSignature: Syntax['findSignature'] = (project, { name, line: own }) => {
  // The file can use the names that are prepared, so that code is read as its top.
  const { file, overrides, prepare } = project;
  const top = prepare ? `${prepare}\n` : '';
  const line = own + top.split('\n').length - 1;
  const text = top + overrides[file];
  const modules = new Modules({ ...project, overrides: { ...overrides, [file]: text } });
  const { target: module, names } = modules;
  const definition = module.definitions.find(
    (each) =>
      pathOf(each).join('.') === name && !isStub(each) && module.lineAt(each.node.from) === line,
  );
  if (definition === undefined || definition.around.some(({ kind }) => kind === 'function'))
    return null;
  const shapes = new Shapes(modules);
  const firstItems = /^\s*def\b.*\byield\b/s.test(module.textOf(definition.node))
    ? (call: string): string => `[item for _, item in zip(range(6), ${call})]`
    : undefined;
  const shared = { stock: shapes.builtins.stock, names, before: [], firstItems };
  const holder = definition.around.at(-1);
  const owner = holder && { module, definition: holder };
  if (owner && /^__(init|new|post_init)__$/.test(definition.name))
    return { ...shared, call: shapes.construction(owner) };

  const taken = new Set([...names, ...RESERVED.split(' ')]);
  const words = holder?.name.replace(/^_+/, '').replace(/(?<=[a-z])(?=[A-Z])/g, '_') ?? '';
  const object = freeName(words.toLowerCase(), taken);
  // A context manager's code runs only once it is entered.
  const ending = isDecorated(definition, /(^|\.)contextmanager$/) ? '.__enter__()' : '';
  const call = shapes.form(
    { module, definition },
    (list) => callOf(definition, object, list) + ending,
  );
  if (!owner || isDecorated(definition, /^(static|class)method$/)) return { ...shared, call };
  const making = around([shapes.instance(owner)], (made) => `${object} = ${made}`);
  const fillers = shapes
    .methods(owner)
    .filter((method) => FILLS.test(method.definition.name))
    .flatMap((method) => filler(shapes, method, object, taken.add(object)))
    .slice(0, MOST_FILLERS);
  return { ...shared, call, before: [slotOf('', making), ...fillers] };
};
