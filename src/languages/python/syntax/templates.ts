import { fieldsOf, parametersOf } from './parameters';
import { isDecorated, pathOf, type Definition, type ParsedFile } from './tree';

/** The arguments that a call must give, as they would be written in it. */
const requiredArguments = (file: ParsedFile, definition: Definition): string[] =>
  parametersOf(file, definition)
    .filter(({ passed, value }) => passed !== 'rest' && value === undefined)
    .map(({ name, passed }) => (passed === 'by-keyword' ? `${name}=${name}` : name));

/** The fields without a default, for a class whose constructor is made from them. */
function requiredFields(file: ParsedFile, owner: Definition): string[] {
  const bases = owner.node.getChild('ArgList');
  const made =
    isDecorated(owner, /(^|\.)(dataclass|define|frozen)$/) ||
    (bases !== null && /\b(NamedTuple|BaseModel)\b/.test(file.textOf(bases)));
  const byKeyword = bases !== null && file.namesIn(bases).has('BaseModel');
  return (made ? fieldsOf(file, owner) : [])
    .filter(({ value }) => value === undefined)
    .map(({ name }) => (byKeyword ? `${name}=${name}` : name));
}

/** A call with the arguments in `given`. `instance` is the object, if it is a method's. */
export function callOf(definition: Definition, instance: string, given: string): string {
  const { around, name } = definition;
  const owner = around.at(-1);
  if (owner === undefined) return `${name}(${given})`;
  const className = pathOf(owner).join('.');
  const member = /^__.*(?<!__)$/.test(name) ? `_${owner.name.replace(/^_+/, '')}${name}` : name;
  const has = (pattern: RegExp): boolean => isDecorated(definition, pattern);
  if (name === '__init__' || name === '__new__') return `${className}(${given})`;
  if (has(/^(static|class)method$/)) return `${className}.${member}(${given})`;
  if (name === '__post_init__') return instance;
  if (has(/\.setter$/)) return `setattr(${instance}, '${member}', ${given})`;
  if (has(/\.deleter$/)) return `delattr(${instance}, '${member}')`;
  if (has(/property$|\.getter$/)) return `${instance}.${member}`;
  return `${instance}.${member}(${given})`;
}

/** Writes a call to edit for each function. It remembers each class's constructor. */
export class Templates {
  private readonly constructors = new Map<Definition | undefined, Definition>();
  private readonly classes = new Map<string, Definition>();

  constructor(private readonly file: ParsedFile) {
    for (const definition of file.definitions) {
      if (definition.name === '__init__')
        this.constructors.set(definition.around.at(-1), definition);
      if (definition.kind === 'class') this.classes.set(definition.name, definition);
    }
  }

  for(definition: Definition): string | null {
    const { around } = definition;
    if (around.some(({ kind }) => kind === 'function')) return null;
    const all = requiredArguments(this.file, definition);
    const owner = around.at(-1);
    if (owner === undefined || isDecorated(definition, /^staticmethod$/))
      return callOf(definition, '', all.join(', '));
    const instance = `${pathOf(owner).join('.')}(${this.constructorArguments(owner).join(', ')})`;
    return callOf(definition, instance, all.slice(1).join(', '));
  }

  private constructorArguments(owner: Definition): string[] {
    const own = this.constructors.get(owner);
    if (own) return requiredArguments(this.file, own).slice(1);
    const baseName = owner.node.getChild('ArgList')?.getChild('VariableName');
    const base = baseName ? this.classes.get(this.file.textOf(baseName)) : undefined;
    const inherited = base && base.from < owner.from ? this.constructorArguments(base) : [];
    return [...inherited, ...requiredFields(this.file, owner)];
  }
}
