import type * as t from '@babel/types';
import { bodyOf, labelled, type Plan, type PlannedFrame } from '../../source/plan';
import { boundNames, isFunction, parentOf, spanOf, walk, type Span } from '../../source/tree';
import { Edits, LAYER } from './edits';
import { siteToken, type Site } from './job';

const STATEMENT_LISTS = /^(Program|BlockStatement|StaticBlock|SwitchCase|TSModuleBlock)$/;

/** A block's statements, without its braces and directives. */
function insideOf(block: t.BlockStatement | t.StaticBlock | t.Program): Span {
  const end = block.type === 'Program' ? (block.body.at(-1) ?? block).end! : block.end! - 1;
  return { start: block.body[0]?.start ?? end, end };
}

/** Visits the function's own code, and not that of the functions inside it. */
export function walkOwn(fn: PlannedFrame, visit: (node: t.Node) => void): void {
  walk(fn.node, (node) => {
    if (node !== fn.node && (isFunction(node) || node.type === 'StaticBlock')) return false;
    visit(node);
    return true;
  });
}

/** A file that is being instrumented. Each way of adding code here keeps what the program does. */
export class Draft {
  readonly sites: Site[] = [];
  readonly edits: Edits;
  private readonly opened = new Set<PlannedFrame>();

  constructor(readonly plan: Plan) {
    this.edits = new Edits(plan.text);
  }

  /** Adds a site, and gives the code for its number. */
  site(site: Site): string {
    return siteToken(this.sites.push(site) - 1);
  }

  /** `before` must begin with a name or a keyword, so that it cannot continue the line above. */
  aroundExpression(node: t.Node, before: string, after = ''): void {
    this.edits.wrap(spanOf(node), LAYER.expression, before, after);
  }

  /** Puts statements around a statement, with its labels or its `export`. */
  aroundStatement(node: t.Node, before: string, after = ''): void {
    const parent = parentOf(node)!;
    const whole = parent.type === 'ExportNamedDeclaration' ? parent : labelled(node);
    // Without its semicolon, an edited end could run on into the next line.
    const closed = this.plan.text[node.end! - 1] === ';' ? after : `;${after}`;
    const listed = STATEMENT_LISTS.test(parentOf(whole)!.type);
    const [open, close] = listed ? [before, closed] : [`{${before}`, `${closed}}`];
    this.edits.wrap(spanOf(whole), LAYER.statement, open, close);
  }

  atStartOf(block: t.BlockStatement | t.Program, code: string): void {
    this.edits.wrap(insideOf(block), LAYER.body, code);
  }

  /** Puts statements around all of a function's own. The first added are the outermost. */
  aroundBody(fn: PlannedFrame, before: string, after = ''): void {
    const body = bodyOf(fn);
    if (body.type === 'Program') return this.edits.wrap(insideOf(body), LAYER.body, before, after);
    const hasBlock = body.type === 'BlockStatement' || body.type === 'StaticBlock';
    const span = hasBlock ? insideOf(body) : spanOf(body);
    if (!this.opened.has(fn)) {
      this.opened.add(fn);
      // The semicolon ends a directive that has none.
      this.edits.wrap(span, LAYER.braces, hasBlock ? ';' : '{', hasBlock ? '' : '}');
      if (hasBlock) this.freeClashingDeclarations(fn, body);
      else this.edits.wrap(span, LAYER.result, 'return ');
    }
    this.edits.wrap(span, LAYER.body, before, after);
  }

  /**
   * As `aroundBody`, but `last` runs however the body ends. A top level cannot stand in a `try`, so
   * the probe calls `__ft.topEnds` if that is cut short.
   */
  aroundBodyFinally(fn: PlannedFrame, before: string, last: string): void {
    if (fn.node.type !== 'Program')
      return this.aroundBody(fn, `${before};try{`, `}finally{${last}}`);
    this.aroundBody(fn, `${before};__ft.topEnds=()=>{${last}};`, ';__ft.topEnds();');
  }

  /**
   * The body may end up inside a `try`. In a block, a function cannot share its name with a `var`
   * or another function, as it can at the top of a body. Such a one is declared under a new name.
   */
  private freeClashingDeclarations(fn: PlannedFrame, body: t.BlockStatement | t.StaticBlock): void {
    const declarations = body.body.filter((node) => node.type === 'FunctionDeclaration');
    if (declarations.length === 0) return;
    const taken = 'params' in fn.node ? fn.node.params.flatMap(boundNames) : [];
    walkOwn(fn, (node) => {
      if (node.type === 'VariableDeclaration' && node.kind === 'var')
        taken.push(...boundNames(node));
    });
    const names = declarations.map(({ id }) => id!.name);
    const assignments = declarations.flatMap(({ id }, at) => {
      const { name } = id!;
      if (!taken.includes(name) && names.indexOf(name) === names.lastIndexOf(name)) return [];
      this.edits.replace(spanOf(id!), `__ftDeclared${at}`);
      return `var ${name}=__ft.named(__ftDeclared${at},"${name}");`;
    });
    this.edits.wrap(insideOf(body), LAYER.result, assignments.join(''));
  }
}
