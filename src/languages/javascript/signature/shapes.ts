/** The shapes of a project's types, parameters and classes. */
import type * as t from '@babel/types';
import {
  ANY,
  ANYTHING,
  either,
  listOf,
  mapOf,
  optionsOf,
  TEXT,
  valuesOf,
  type Evidence,
  type Form,
  type Shape,
  type Slot,
} from '../../signature';
import { Uses, wantedFrom, type Dialect } from '../../uses';
import { keyName } from '../source/names';
import { bare, boundNames, isClass, isFunction, parentOf, textOf } from '../source/tree';
import { builtinsWith, builtinType, callable, record, tupleOf, type RecordForm } from './builtins';
import { tagsIn, type Tag } from './jsdoc';
import type { Declared, Module, Modules } from './modules';
import { UseReader } from './uses';

/** A function of the project. A method's `name` begins with its class's. */
export interface Defined {
  module: Module;
  name: string;
  node: t.Function;
}

/** Where a type stands: its file, and what the type variables around it are. */
interface Place {
  module: Module;
  variables: Map<string, Shape>;
  depth: number;
}

/** How far aliases, base classes and calls are followed. */
const DEEPEST = { type: 10, base: 6, call: 2 };
const MOST_WAYS = 6;

const isRecord = (shape: Shape): shape is RecordForm => 'isRecord' in shape;
const unwrapped = (parameter: t.Node): t.Node =>
  parameter.type === 'TSParameterProperty' ? parameter.parameter : parameter;
const annotationOf = (node: t.Node): t.Node | undefined =>
  node.type === 'AssignmentPattern'
    ? annotationOf(node.left)
    : ((node as t.Identifier).typeAnnotation ?? undefined);
const argumentsOf = (node: t.Node): t.Node[] =>
  (node as t.TSTypeReference).typeParameters?.params ?? [];
const ownerOf = (name: string): string => name.replace(/\.?[^.]*$/, '');
const entityName = (node: t.Node): string =>
  node.type === 'TSQualifiedName'
    ? `${entityName(node.left)}.${node.right.name}`
    : (keyName(node) ?? '');

/** All of these at once, as far as they are records. */
function merged(shapes: Shape[]): Shape {
  const firsts = shapes.map((shape) => optionsOf(shape)[0]!).filter(({ kind }) => kind !== 'any');
  if (!firsts.every(isRecord)) return firsts.find((shape) => !isRecord(shape))!;
  const slots = firsts.flatMap((each) => each.slots);
  return record([...new Map(slots.map((slot) => [slot.name, slot])).values()]);
}

export class Shapes {
  private readonly dialect: Dialect = {
    withMembers: (names, item) => {
      const known = builtinsWith(names, item);
      return known.length > 0 ? known : this.classesWith(names);
    },
    ...{ record, callable, object: record, tuple: tupleOf },
  };

  constructor(private readonly modules: Modules) {}

  form(defined: Defined, write: (list: string) => string): Form {
    const tags = this.tagsOf(defined);
    const slots = this.parameters(defined).map((parameter, at): Slot => {
      const rest = parameter.type === 'RestElement';
      const isPattern = /Pattern$/.test(('left' in parameter ? parameter.left : parameter).type);
      const name = isPattern ? 'options' : boundNames(parameter)[0]!;
      const optional =
        rest ||
        parameter.type === 'AssignmentPattern' ||
        (parameter as t.Identifier).optional === true ||
        (/^opt(ion)?s$/.test(keyName(parameter) ?? '') && !annotationOf(parameter)) ||
        tags.some((tag) => tag.name === name && tag.optional);
      const fallback =
        'right' in parameter ? textOf(parameter.right, defined.module.text) : undefined;
      return { name, rest, optional, fallback, evidence: () => this.evidence(defined, at, 0) };
    });
    return {
      kind: 'form',
      name: defined.name.split('.').at(-1),
      slots,
      write(given) {
        const used = given.slice(0, given.findLastIndex(Boolean) + 1);
        return write(used.map((text) => text ?? 'undefined').join(', '));
      },
    };
  }

  /** The ways to make an object of a class: its constructor, subclasses' and its static methods. */
  instance(owner: Declared): Shape {
    const { module, name, node } = owner;
    const { text, imports } = this.modules.reference(owner);
    const subclasses = [...module.declared.keys()]
      .flatMap((other) => this.modules.find(module, other) ?? [])
      .filter((other) => this.lineage(other).some((base, at) => at > 0 && base.node === node))
      .slice(0, MOST_WAYS)
      .map((other) => this.construction(other));
    const factories = this.methods(owner)
      .filter((method) => (method.node as t.ClassMethod).static)
      .filter((method) => textOf(method.node, method.module.text).includes(`new ${name}`))
      .map((method) => {
        const callee = `${text}.${method.name.split('.').at(-1)}`;
        return { ...this.form(method, (list) => `${callee}(${list})`), imports };
      });
    const own = this.construction(owner);
    const isAbstract = (node as t.ClassDeclaration).abstract;
    return either(isAbstract ? undefined : own, ...subclasses, ...factories, own);
  }

  construction(owner: Declared): Form {
    const { text, imports } = this.modules.reference(owner);
    const made = this.constructorOf(owner);
    const write = (list = ''): string => `new ${text}(${list})`;
    const form = made ? this.form(made, write) : { slots: [], write: () => write() };
    return { ...form, kind: 'form', name: owner.name, imports };
  }

  /** A class's methods, with those that it inherits from the project's other classes. */
  methods(owner: Declared): Defined[] {
    return this.lineage(owner).flatMap(({ module, name }) =>
      module.functions.flatMap((each) => (ownerOf(each.name) === name ? { ...each, module } : [])),
    );
  }

  private constructorOf(owner: Declared): Defined | undefined {
    if (isFunction(owner.node)) return { ...owner, node: owner.node };
    return this.methods(owner).find(({ name }) => name.endsWith('.constructor'));
  }

  /** The class, and then the project's classes that it comes from. */
  private lineage(owner: Declared, depth = 0): Declared[] {
    const { module, node } = owner;
    const written = isClass(node) && depth < DEEPEST.base && node.superClass;
    const base = written && this.modules.find(module, textOf(written, module.text));
    return [owner, ...(base ? this.lineage(base, depth + 1) : [])];
  }

  /** Among the classes that the target file defines or imports. */
  private classesWith(names: string[]): Shape[] {
    return [...this.modules.names]
      .flatMap(
        (name) => (/^[A-Z]/.test(name) && this.modules.find(this.modules.target!, name)) || [],
      )
      .filter((owner) => {
        if (!isClass(owner.node) && !isFunction(owner.node)) return false;
        const methods = this.methods(owner);
        const text = [owner, ...methods]
          .map(({ node, module }) => textOf(node, module.text))
          .join();
        return names.every(
          (name) =>
            text.includes(`this.${name}`) || methods.some((one) => one.name.endsWith(`.${name}`)),
        );
      })
      .slice(0, MOST_WAYS)
      .map((owner) => this.instance(owner));
  }

  private parameters({ node }: Defined): t.Node[] {
    return node.params.map(unwrapped).filter((each) => keyName(each) !== 'this');
  }

  private tagsOf({ module, node }: Defined): Tag[] {
    const isConstructor = (node as t.ClassMethod).kind === 'constructor';
    const comment =
      module.commentOn(node) ?? (isConstructor ? module.commentOn(parentOf(parentOf(node)!)!) : '');
    return tagsIn(comment ?? '', 'param|arg|argument');
  }

  private evidence(defined: Defined, position: number, depth: number): Evidence {
    const { module, node, name } = defined;
    const parameter = this.parameters(defined)[position];
    if (parameter === undefined) return {};
    const owner = name.includes('.') ? ownerOf(name) : name;
    const siblings = module.functions.filter((each) =>
      [each.name, ownerOf(each.name)].includes(owner),
    );
    const outer = parentOf(parentOf(node)!);
    const place = this.within({ module, variables: new Map(), depth: 0 }, [outer, node]);
    const [uses, annotation] = [new Uses(), annotationOf(parameter)];
    new UseReader(
      module.text,
      node.body,
      siblings.map((each) => each.node),
      {
        isTyped: annotation !== undefined,
        typeNamed: (type) => this.named(place, type, []),
        wantedBy: (callee, at) => this.wantedBy(defined, callee, at, depth),
      },
    ).bind(parameter, uses);

    const declared = annotation
      ? this.type(place, annotation)
      : this.documented(place, this.tagsOf(defined), parameter, position);
    if (parameter.type !== 'RestElement') return { ...uses.evidence(this.dialect), declared };
    const item = optionsOf(declared).map((each) => (each.kind === 'list' ? each.item : each));
    return { ...uses.item().evidence(this.dialect), declared: either(...item) };
  }

  private documented(place: Place, tags: Tag[], parameter: t.Node, position: number): Shape {
    const tops = tags.filter(({ name }) => !name.includes('.'));
    const own = tops.find(({ name }) => name === boundNames(parameter)[0]) ?? tops[position];
    const fields = tags
      .filter(({ name }) => ownerOf(name) === own?.name)
      .map((tag) => ({ ...tag, name: tag.name.split('.').at(-1)! }));
    return fields.length > 0 ? this.recordOf(place, fields) : this.type(place, own?.type);
  }

  private recordOf(place: Place, fields: Tag[]): Shape {
    return record(
      fields.map(({ name, optional, type }) => ({
        ...{ name, optional },
        evidence: () => ({ declared: this.type({ ...place, depth: 0 }, type) }),
      })),
    );
  }

  private wantedBy(caller: Defined, callee: string, at: number, depth: number): Shape | undefined {
    if (depth >= DEEPEST.call) return undefined;
    const { module, name } = caller;
    const method = callee.replace(/^this(?=\.)/, ownerOf(name));
    const own = module.functions.find((each) => each.name === method);
    const found = own ? { ...own, module } : this.modules.find(module, callee);
    const called = found && this.constructorOf(found);
    if (called === undefined || called.node === caller.node) return undefined;
    return wantedFrom(this.evidence(called, at, depth + 1));
  }

  /** The place with the type variables of these declarations: as given, or else their bounds. */
  private within(place: Place, holders: (t.Node | undefined)[], given: Shape[] = []): Place {
    const inner = { ...place, variables: new Map(place.variables) };
    for (const holder of holders) {
      const { params = [] } = (holder as t.TSFunctionType | undefined)?.typeParameters ?? {};
      params.forEach(({ name, constraint }, at) =>
        inner.variables.set(
          name,
          given[at] ?? (constraint ? this.type(inner, constraint) : ANYTHING),
        ),
      );
    }
    return inner;
  }

  private type(outer: Place, node: t.Node | null | undefined): Shape {
    if (!node || outer.depth > DEEPEST.type) return ANY;
    const place = { ...outer, depth: outer.depth + 1 };
    const inner = (each?: t.Node | null): Shape => this.type(place, each);
    switch (node.type) {
      case 'TSTypeAnnotation':
      case 'TSParenthesizedType':
      case 'TSOptionalType':
        return inner(node.typeAnnotation);
      case 'TSTypeOperator':
        return node.operator === 'keyof' ? KEYS : inner(node.typeAnnotation);
      case 'TSNamedTupleMember':
        return inner(node.elementType);
      case 'TSArrayType':
        return listOf(inner(node.elementType));
      case 'TSTupleType':
        return tupleOf(node.elementTypes.filter(({ type }) => type !== 'TSRestType').map(inner));
      case 'TSUnionType': {
        const options = node.types.map(inner);
        const isLiterals = node.types.every(({ type }) => type === 'TSLiteralType');
        const texts = options.flatMap((each) => (each.kind === 'values' ? each.texts : []));
        return isLiterals && texts.length > 0 ? valuesOf(texts) : either(...options);
      }
      case 'TSIntersectionType':
        return merged(node.types.map(inner));
      case 'TSLiteralType':
        if ('value' in node.literal) return valuesOf([JSON.stringify(node.literal.value)]);
        return node.literal.type === 'TemplateLiteral' ? TEXT : ANY;
      case 'TSFunctionType':
      case 'TSMethodSignature':
      case 'TSCallSignatureDeclaration':
        return callable(node.parameters.length, inner(node.typeAnnotation));
      case 'TSTypeLiteral':
        return this.members(place, node.members);
      case 'TSMappedType':
        return mapOf(TEXT, inner(node.typeAnnotation));
      case 'TSTypeReference':
        return this.named(place, entityName(node.typeName), argumentsOf(node).map(inner));
      case 'TSExpressionWithTypeArguments':
        return this.named(place, entityName(node.expression), argumentsOf(node).map(inner));
      default:
        return builtinType(/^TS(\w+)Keyword$/.exec(node.type)?.[1] ?? '') ?? ANY;
    }
  }

  private members(place: Place, members: t.TSTypeElement[]): Shape {
    const fields = members.flatMap((member): Tag[] => {
      const name = 'key' in member && keyName(member.key, member.computed ?? false);
      const type = member.type === 'TSPropertySignature' ? member.typeAnnotation : member;
      return name ? [{ name, optional: member.optional === true, type }] : [];
    });
    const [first] = members;
    if (fields.length > 0 || first === undefined) return this.recordOf(place, fields);
    if (first.type !== 'TSIndexSignature') return this.type(place, first);
    return mapOf(TEXT, this.type(place, first.typeAnnotation));
  }

  private named(place: Place, name: string, given: Shape[]): Shape {
    const variable = place.variables.get(name);
    if (variable) return variable;
    const found = this.modules.find(place.module, name);
    if (found === undefined) return this.typedef(place, name) ?? builtinType(name, given) ?? ANY;
    const { module } = found;
    const node = bare(found.node);
    const inner = this.within({ ...place, module, variables: new Map() }, [node], given);
    if (node.type === 'TSTypeAliasDeclaration') return this.type(inner, node.typeAnnotation);
    if (node.type === 'TSInterfaceDeclaration') {
      const bases = (node.extends ?? []).map((base) => this.type(inner, base));
      return merged([...bases, this.members(inner, node.body.body)]);
    }
    if (node.type === 'TSEnumDeclaration' && node.members.length > 0) {
      const { text, imports } = this.modules.reference(found);
      return valuesOf(
        node.members.map(({ id }) => `${text}.${keyName(id)}`),
        imports,
      );
    }
    return isClass(node) || isFunction(node) ? this.instance(found) : ANY;
  }

  private typedef(place: Place, name: string): Shape | undefined {
    for (const comment of place.module.comments.filter((text) => text.includes('@typedef'))) {
      const own = tagsIn(comment, 'typedef').find((tag) => tag.name === name);
      if (own === undefined) continue;
      const fields = tagsIn(comment, 'property|prop');
      return fields.length > 0 ? this.recordOf(place, fields) : this.type(place, own.type);
    }
    return undefined;
  }
}

/** Those of the record that stands in for a type that says nothing. */
const KEYS = valuesOf(['"id"', '"name"']);
