/** The shapes of a project's annotations, parameters and classes. */
import type { SyntaxNode } from '@lezer/common';
import {
  allowing,
  ANY,
  ANYTHING,
  around,
  BOOLEAN,
  either,
  listOf,
  mapOf,
  optionsOf,
  orElse,
  valuesOf,
  type Evidence,
  type Form,
  type Shape,
  type Slot,
} from '../../signature';
import { Uses, wantedFrom, type Dialect } from '../../uses';
import { docstringOf } from '../syntax/doctests';
import { argumentList, fieldsOf, parametersOf, type Parameter } from '../syntax/parameters';
import { childrenOf, isDecorated, ParsedFile } from '../syntax/tree';
import { Builtins, callable, record, tupleOf } from './builtins';
import type { Defined, Module, Modules } from './modules';
import { shapeOfLiteral, UseReader } from './uses';

/** How far aliases, base classes and calls are followed. */
const DEEPEST = { type: 8, base: 6, call: 2 };
const MOST_WAYS = 6;

const argumentsIn = (node: SyntaxNode | null): SyntaxNode[] =>
  childrenOf(node).filter(({ name }) => !/^([()[\],]|Comment)$/.test(name));

/** A parameter's type as Sphinx, Google's style or NumPy's gives it, written as an annotation. */
function documentedType(docstring: string, name: string): string | undefined {
  const forms = [
    `:type ${name}: *(.+)`,
    `:param +([^:\\n]+) +${name}:`,
    `^\\s*${name} *\\((.+?)\\) *:`,
    `^\\s*${name} : +(.+)`,
  ];
  return forms
    .map((form) => new RegExp(form, 'm').exec(docstring)?.[1])
    .find(Boolean)
    ?.replace(/:\w+:|[`~]|, *(optional|default).*/g, '')
    .replace(/(\w+) of (\w+?)s?\b/, '$1[$2]')
    .replaceAll(' or ', ' | ');
}

export class Shapes {
  readonly builtins: Builtins;
  private readonly dialect: Dialect;

  constructor(private readonly modules: Modules) {
    const builtins = (this.builtins = new Builtins(modules));
    this.dialect = {
      withMembers: (names, item) => {
        const known = builtins.withMembers(names, item);
        return known.length > 0 ? known : this.classesWith(names);
      },
      object: (fields) => builtins.object(fields),
      ...{ record, callable, tuple: tupleOf },
    };
  }

  /** A call of a function, less the first argument if it is a method's. */
  form(defined: Defined, write: (list: string) => string): Form {
    const parameters = this.parameters(defined);
    return {
      kind: 'form',
      name: defined.definition.name,
      slots: parameters.map((parameter) => this.slot(defined, parameter)),
      keywords: () => this.keywords(defined),
      write: (given) => write(argumentList(defined.module, parameters, given)),
    };
  }

  /** The ways to make an object of a class: its constructor, subclasses' and its class methods. */
  instance(owner: Defined): Shape {
    const { module, definition } = owner;
    const { text, imports } = this.modules.reference(owner);
    const bases = this.outsideBases(owner).join();
    if (/Enum|Flag/.test(bases)) {
      const members = (definition.node.getChild('Body')?.getChildren('AssignStatement') ?? [])
        .map((member) => module.textOf(member.firstChild!))
        .filter((name) => !name.startsWith('_'));
      const texts = members.map((name) => `${text}.${name}`);
      if (texts.length > 0) return valuesOf(texts, imports);
    }
    if (/TypedDict/.test(bases)) {
      const fields = record(this.fields(owner).map(({ slot }) => slot));
      const isPartial = /total *= *False|NotRequired/.test(module.textOf(definition.node));
      return isPartial ? allowing(fields, 'fewer') : fields;
    }
    const members = module.membersOf(definition);
    const factories = members
      .filter((member) => isDecorated(member, /^classmethod$/) && !member.name.startsWith('_'))
      .filter((member) => /\bcls[.(]/.test(module.textOf(member.node)))
      .map((member) => ({
        ...this.form({ module, definition: member }, (list) => `${text}.${member.name}(${list})`),
        imports,
      }));
    const subclasses = module.definitions
      .filter((other) => other.kind === 'class' && other !== definition)
      .map((other) => ({ module, definition: other }))
      .filter((other) => this.lineage(other).some((base) => base.definition === definition))
      .slice(0, MOST_WAYS)
      .map((other) => this.construction(other));
    const isAbstract =
      /Protocol/.test(bases) || members.some((member) => isDecorated(member, /abstract/));
    const own = this.construction(owner);
    return either(isAbstract ? undefined : own, ...subclasses, ...factories, own);
  }

  construction(owner: Defined): Form {
    const { text, imports } = this.modules.reference(owner);
    const named = { name: owner.definition.name, imports };
    const made = this.member(owner, '__init__') ?? this.member(owner, '__new__');
    const inherited = either(...this.outsideBases(owner).map((base) => this.builtinBase(base)));
    const form = made && this.form(made, (list) => `${text}(${list})`);
    if (form && (inherited.kind === 'any' || form.slots.some(({ rest }) => !rest)))
      return { ...form, ...named };
    const fields = this.fields(owner);
    if (fields.length === 0 && inherited.kind !== 'any')
      return { ...around([inherited], (value) => `${text}(${value})`), ...named };
    const write: Form['write'] = (given) =>
      `${text}(${fields.flatMap(({ name }, at) => (given[at] ? `${name}=${given[at]}` : [])).join(', ')})`;
    return { kind: 'form', slots: fields.map(({ slot }) => slot), write, ...named };
  }

  /** A class's methods, with those that it inherits from the project's other classes. */
  methods(owner: Defined): Defined[] {
    return this.lineage(owner).flatMap(({ module, definition }) =>
      module.membersOf(definition).map((member) => ({ module, definition: member })),
    );
  }

  private member(owner: Defined, name: string): Defined | undefined {
    return this.methods(owner).find(
      ({ definition }) => definition.name === name && !isDecorated(definition, /overload$/),
    );
  }

  private builtinBase(name: string): Shape | undefined {
    return /Error$|Exception$/.test(name) ? this.builtins.type('str') : this.builtins.type(name);
  }

  /** The fields from which a class's constructor is made, if it is. */
  private fields(owner: Defined): { name: string; slot: Slot }[] {
    const isMade =
      this.lineage(owner).some(({ definition }) =>
        isDecorated(definition, /(^|\.)(dataclass|define|frozen|mutable|s)$/),
      ) || /NamedTuple|TypedDict|Model|Struct/.test(this.outsideBases(owner).join());
    const all = (isMade ? this.lineage(owner).toReversed() : []).flatMap((each) =>
      fieldsOf(each.module, each.definition).map((field) => {
        const value = field.value ? each.module.textOf(field.value) : '';
        // `field(repr=False)` describes a field, and gives it no default.
        const isRequired = /^[\w.]*(field|ib)\((?!.*(default|factory|init=))/is.test(value);
        const own = { ...field, value: isRequired ? undefined : field.value };
        return { name: field.name, slot: this.slot(each, own) };
      }),
    );
    return [...new Map(all.map((field) => [field.name, field])).values()];
  }

  private baseNames({ module, definition }: Defined): string[] {
    return argumentsIn(definition.node.getChild('ArgList')).map((base) =>
      module.textOf(base).replace(/\[.*/s, ''),
    );
  }

  /** The class, and then the project's classes that it comes from. */
  private lineage(owner: Defined, depth = 0): Defined[] {
    const bases = (depth < DEEPEST.base ? this.baseNames(owner) : [])
      .flatMap((name) => this.modules.defined(owner.module, name) ?? [])
      .filter(({ definition }) => definition !== owner.definition);
    return [owner, ...bases.flatMap((base) => this.lineage(base, depth + 1))];
  }

  private outsideBases(owner: Defined): string[] {
    return this.lineage(owner).flatMap((each) =>
      this.baseNames(each)
        .filter((name) => !this.modules.defined(each.module, name))
        .map((name) => name.split('.').at(-1)!),
    );
  }

  /** Among the classes that the target file defines or imports. */
  private classesWith(names: string[]): Shape[] {
    const { target } = this.modules;
    return [...this.modules.names]
      .flatMap((name) => (/^_?[A-Z]/.test(name) && this.modules.defined(target, name)) || [])
      .filter((owner) => {
        const has = (name: string): boolean =>
          this.lineage(owner).some(({ module, definition }) =>
            new RegExp(`(def |self\\.|^\\s+)${name}\\b *[(=:]`, 'm').test(
              module.textOf(definition.node),
            ),
          );
        return owner.definition.kind === 'class' && names.every(has);
      })
      .slice(0, MOST_WAYS)
      .map((owner) => this.instance(owner));
  }

  private parameters({ module, definition }: Defined): Parameter[] {
    const isBound =
      definition.around.at(-1)?.kind === 'class' && !isDecorated(definition, /^staticmethod$/);
    const all = parametersOf(module, definition);
    return isBound && all[0]?.passed !== 'rest' ? all.slice(1) : all;
  }

  /** The keys that are read from `**kwargs`. */
  private keywords(defined: Defined): Slot[] {
    const named = defined.definition.node.getChild('ParamList')?.getChild('**')?.nextSibling;
    if (!named) return [];
    const name = defined.module.textOf(named);
    return optionsOf(this.evidence(defined, { name, passed: 'by-keyword' }, 0).used)
      .flatMap((shape) => (shape.kind === 'form' && shape.isRecord ? shape.slots : []))
      .map((slot) => ({ ...slot, optional: true, hasKeyword: true }));
  }

  private slot(defined: Defined, parameter: Parameter): Slot {
    const rest = parameter.passed === 'rest';
    return {
      ...{ name: parameter.name, rest, optional: rest || parameter.value !== undefined },
      hasKeyword: !rest && parameter.passed !== 'by-position',
      fallback: parameter.value && defined.module.textOf(parameter.value),
      evidence: () => this.evidence(defined, parameter, 0),
    };
  }

  private evidence(defined: Defined, parameter: Parameter, depth: number): Evidence {
    const { module, definition } = defined;
    const { name, annotation, value } = parameter;
    const owner = definition.kind === 'class' ? definition : definition.around.at(-1);
    const uses = new Uses();
    const reader = new UseReader(module, definition.node.getChild('Body')!, owner?.node, {
      isTyped: Boolean(annotation),
      typeOf: (node) => this.type(module, module, node),
      wantedBy: (callee, place) => this.wantedBy(defined, callee, place, depth),
    });
    reader.read(definition.kind === 'class' ? `self.${name}` : name, uses);
    const { used, values } = (parameter.passed === 'rest' ? uses.item() : uses).evidence(
      this.dialect,
    );
    const docstring = [definition, ...(definition.name === '__init__' ? [owner!] : [])]
      .map(({ node }) => docstringOf(module, node.getChild('Body')))
      .join('\n');
    const documented = documentedType(docstring, name);
    const declared = either(
      annotation && this.type(module, module, annotation),
      !annotation && documented ? this.typeIn(module, documented) : undefined,
    );
    return { declared, used: either(value && this.shapeOfDefault(module, value), used), values };
  }

  private shapeOfDefault(module: Module, value: SyntaxNode): Shape | undefined {
    if (value.name === 'Boolean') return BOOLEAN;
    if (/^(Array|Tuple)Expression$/.test(value.name)) return listOf();
    return value.name === 'DictionaryExpression' ? mapOf() : shapeOfLiteral(module.textOf(value));
  }

  private wantedBy(
    { module, definition }: Defined,
    callee: string,
    place: number | string,
    depth: number,
  ): Shape | undefined {
    if (depth >= DEEPEST.call) return undefined;
    const [, method] = /^(?:self|cls)\.(\w+)$/.exec(callee) ?? [];
    const owner = definition.around.at(-1);
    let called =
      method && owner
        ? this.member({ module, definition: owner }, method)
        : this.modules.defined(module, callee);
    if (called?.definition.kind === 'class') called = this.member(called, '__init__');
    if (called === undefined || called.definition === definition) return undefined;
    const parameter = this.parameters(called).find(({ name }, at) => [name, at].includes(place));
    return parameter && wantedFrom(this.evidence(called, parameter, depth + 1));
  }

  private typeIn(module: Module, text: string, depth = 0): Shape {
    const parsed = new ParsedFile(text.trim());
    const node = parsed.top.firstChild?.firstChild;
    return node ? this.type(module, parsed, node, depth) : ANY;
  }

  /** `file` has the annotation's text, which is not `module`'s if it stood in quotes. */
  private type(module: Module, file: ParsedFile, node: SyntaxNode, depth = 0): Shape {
    if (depth > DEEPEST.type) return ANY;
    const inner = (each: SyntaxNode): Shape => this.type(module, file, each, depth + 1);
    const text = file.textOf(node);
    if (node.name === 'String') return this.typeIn(module, text.replace(/["']/g, ''), depth + 1);
    if (node.name === 'BinaryExpression')
      return either(inner(node.firstChild!), inner(node.lastChild!));
    if (node.name === 'ParenthesizedExpression') return either(...argumentsIn(node).map(inner));
    if (node.name === 'CallExpression') {
      // A type variable's bound or constraints, or what a new type is made from.
      const given = /^[\w.]*(TypeVar|NewType)\(/.test(text) ? argumentsIn(node.lastChild) : [];
      const isFree = given.length > 0 && /^[^,]*(, *\w*variant=\w+)*\)$/.test(text);
      return isFree ? ANYTHING : either(...given.slice(1).map(inner));
    }
    const subscript = node.getChild('Subscript');
    const [given, dotted] = [
      argumentsIn(subscript),
      subscript ? file.textOf(node.firstChild!) : text,
    ];
    if (!/^[\w.]+$/.test(dotted)) return ANY;
    const found = this.modules.find(module, dotted);
    if ('definition' in found)
      return found.definition.kind === 'class' ? this.instance(found) : ANY;
    if ('value' in found) return this.type(found.module, found.module, found.value, depth + 1);
    const name = found.outside.split('.').at(-1)!;
    const [first, second] = given;
    if (name === 'Optional') return either(...given.map(inner), orElse('None'));
    if (name === 'Union') return either(...given.map(inner));
    if (/^(Annotated|Final|(Not)?Required)$/.test(name) && first) return inner(first);
    if (name === 'Literal' && first) return valuesOf(given.map((each) => file.textOf(each)));
    if (name === 'Callable' && first && second) {
      const arity = first.name === 'ArrayExpression' ? argumentsIn(first).length : undefined;
      return callable(arity, inner(second));
    }
    if (/^tuple$/i.test(name) && first && (!second || file.textOf(second) !== '...'))
      return tupleOf(given.map(inner));
    return this.builtins.type(name, given.map(inner)) ?? ANY;
  }
}
