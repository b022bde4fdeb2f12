import path from 'node:path';
import type * as t from '@babel/types';
import { pathOf } from '../../source/names';
import { boundNames, findToken, spanOf } from '../../source/tree';
import type { Draft } from './draft';
import { LAYER } from './edits';
import { hoistedExports } from './hoisted-exports';
import { siteToken, type Format, type Job } from './job';
import type { Survey } from './survey';

const COMMONJS_NAMES = ['require', 'module', 'exports', '__filename', '__dirname'];
const quote = JSON.stringify;

/** What a module's code needs in order to run as CommonJS. */
function adaptToCommonJs({ edits, plan }: Draft, job: Job, found: Survey): void {
  for (const meta of found.metas) edits.replace(spanOf(meta), `__ft.meta(${quote(job.file)})`);
  for (const statement of plan.program.body) {
    const exported = statement.type === 'ExportNamedDeclaration' ? statement.declaration : null;
    const declaration = exported ?? statement;
    if (declaration.type !== 'VariableDeclaration' || declaration.declare) continue;
    const names = boundNames(declaration);
    if (names.some((name) => COMMONJS_NAMES.includes(name))) {
      const start = declaration.start!;
      edits.replace({ start, end: start + declaration.kind.length }, 'var');
    }
    if (exported && job.isTarget) {
      // As `export const x`, it would become `exports.x`, and a call could not name it.
      const start = findToken(plan.text, 'export', statement.start!);
      edits.replace({ start, end: start + 'export'.length }, '');
      edits.wrap(spanOf(statement), LAYER.statement, '', `;export {${names.join()}};`);
    }
  }
}

/** Code that its project compiles to CommonJS may use that format's names. */
function commonJsNames({ file }: Job, { mentioned, declared }: Survey): string {
  const values = {
    require: `__ft.requireFrom(${quote(file)})`,
    __filename: quote(file),
    __dirname: quote(path.dirname(file)),
  };
  return Object.entries(values)
    .filter(([name]) => mentioned.has(name) && !declared.includes(name))
    .map(([name, value]) => `var ${name}=${value};`)
    .join('');
}

/** Vitest moves such a statement above the imports, and knows it only as it is written. */
const isHoisted = ({ argument }: t.AwaitExpression): boolean =>
  argument.type === 'CallExpression' && pathOf(argument.callee)?.at(-1) === 'hoisted';

/** Adds what runs as the module begins and ends. */
export function addModuleEdges(draft: Draft, job: Job, found: Survey, format: Format): void {
  const { edits, plan } = draft;
  const converted = format === 'commonjs' && found.facts.moduleSyntax;
  if (converted) adaptToCommonJs(draft, job, found);
  let [before, after] = [converted ? hoistedExports(plan.program) : '', ''];
  if (format === 'module' && found.facts.compiled && !job.declaredModule) {
    before += commonJsNames(job, found);
  }
  if (job.isMain) {
    // The first import runs once all the modules are read and linked, and before any of them.
    before +=
      format === 'module'
        ? 'import"data:text/javascript,__ft.mainBegins()";'
        : '__ft.mainBegins();';
    if (format === 'module' && found.facts.importMeta) before += 'import.meta.main=true;';
  } else if (job.isTarget && format !== 'source') {
    // Turning `import` into `require` renames what was imported, so it is handed over by name.
    const imported = converted ? found.imported.map((name) => `${quote(name)}:${name}`) : [];
    before += `__ft.scope(function(){return eval(arguments[0])},()=>({${imported.join()}}),(name)=>import(name));`;
  }
  const file = quote(job.file);
  if (job.variant !== 'plain') before += `__ft.register(${file},"${format}",${siteToken(0)});`;
  if (job.variant !== 'plain' && !job.isMain) {
    before += `__ft.importing(0,${file});`;
    after += ';__ft.imported();';
    for (const node of found.topLevelAwaits.filter((wait) => !isHoisted(wait))) {
      draft.aroundExpression(node, '__ft.importing(', `,${file})`);
      draft.aroundExpression(node.argument, '__ft.imported(', ')');
    }
  }
  const { body } = plan.program;
  const { length } = plan.text;
  if (before === '') return;
  const span = { start: body[0]?.start ?? length, end: body.at(-1)?.end ?? length };
  edits.wrap(span, LAYER.braces, `;${before}`, after);
}
