/** What needs a reviewer's eye, on the changed lines: as SARIF 2.1.0, and as GitHub's workflow commands. */
import { version } from '../../../package.json';
import { printable } from '../../core/printable';
import { byUrgency } from './document';
import type { Changes, FunctionVerdict, ReviewedFunction } from './format';
import { functionMark, functionText, reviewOf } from './words';

const RULES = [
  {
    id: 'behaviour-changed',
    level: 'error',
    title: 'Behaviour changed',
    meaning: 'The original and the new version do different things on one input.',
    help: 'Run the input in both versions. If the difference is meant, accept it.',
  },
  {
    id: 'slower',
    level: 'warning',
    title: 'Slower',
    meaning: 'The new version is clearly slower in a case, and clearly faster in none.',
    help: 'The full report has the calls that were timed.',
  },
  {
    id: 'depends',
    level: 'warning',
    title: 'Faster only in some cases',
    meaning:
      'The new version is faster in one case and slower in another, or faster only with warm caches.',
    help: 'Check which case is like the real use.',
  },
  {
    id: 'not-reviewed',
    level: 'note',
    title: 'Not reviewed',
    meaning: 'This code changed, and the two versions could not be compared.',
    help: 'The message says why, and what would help.',
  },
] as const satisfies readonly ({ id: FunctionVerdict } & Record<string, string>)[];

function findings(changes: Changes) {
  return byUrgency(changes).flatMap((one) => {
    const rule = RULES.find(({ id }) => id === one.verdict);
    return rule
      ? { one, rule, text: messageOf(changes, one), ...(one.changedLines ?? { start: 1, end: 1 }) }
      : [];
  });
}

function messageOf(changes: Changes, one: ReviewedFunction): string {
  const setup = reviewOf(changes, one)?.behaviour.finding?.input?.setup;
  return printable(
    functionText(changes, one) + (setup?.includes('\n') ? `\nSet-up:\n${setup}` : ''),
  );
}

/** In SARIF, brackets make a link and braces a placeholder. */
const sarifText = (text: string): string =>
  text.replace(/[{}]/g, '$&$&').replace(/[\\[\]]/g, '\\$&');

export function toSarif(changes: Changes): string {
  const rules = RULES.map(({ id, level, title, meaning, help }) => ({
    id,
    shortDescription: { text: title },
    fullDescription: { text: meaning },
    help: { text: help },
    defaultConfiguration: { level },
  }));
  const results = findings(changes).map(({ one, rule, text, start, end }) => ({
    ruleId: rule.id,
    ruleIndex: RULES.indexOf(rule),
    level: rule.level,
    message: { text: sarifText(text) },
    locations: [
      {
        physicalLocation: {
          artifactLocation: {
            uri: one.file.split('/').map(encodeURIComponent).join('/'),
            uriBaseId: '%SRCROOT%',
          },
          region: { startLine: start, endLine: end },
        },
        logicalLocations: [
          { fullyQualifiedName: one.name, kind: one.kind === 'function' ? 'function' : 'module' },
        ],
      },
    ],
  }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'Foretrace', semanticVersion: version, rules } }, results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

/** A job that prints these gets annotations, with no code scanning. */
export function toWorkflowCommands(changes: Changes): string {
  const encoded = (text: string, special: RegExp): string =>
    text.replace(special, encodeURIComponent);
  return findings(changes)
    .map(({ one, rule, text, start, end }) => {
      const title = `Foretrace: ${functionMark(changes, one).text}`;
      const properties = Object.entries({ file: one.file, line: start, endLine: end, title })
        .map(([name, value]) => `${name}=${encoded(String(value), /[%\r\n:,]/g)}`)
        .join(',');
      return `::${rule.level === 'note' ? 'notice' : rule.level} ${properties}::${encoded(text, /[%\r\n]/g)}\n`;
    })
    .join('');
}
