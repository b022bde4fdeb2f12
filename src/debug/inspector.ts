import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError } from '../core/errors';
import { formatCount } from '../core/format';
import { printable } from '../core/printable';
import type { RecordedValue } from '../core/recording';
import { compileExpression } from './expression';
import type { Locals } from './history';
import type { Milestone } from './milestones';
import { endText, modelRows, positionText, whyNoVariables } from './narration';
import { writtenBetween, type Written } from './output';
import type { Replay } from './replay';
import type { Frame } from './timeline';

type Variable = DebugProtocol.Variable;

const OUTPUT_CHARS = 200;
const readOnly = { attributes: ['readOnly'] };

const remark = ([name, value]: [string, string]): Variable => ({
  name,
  value: printable(value),
  variablesReference: 0,
  presentationHint: readOnly,
});

/** What can be looked at while a replay stands at one position. A move makes a new one. */
export class Inspector {
  readonly stack: Frame[];
  private readonly position: number;
  /** A reference is 1 more than its index here. */
  private readonly lists: (() => Variable[])[] = [];

  constructor(
    private readonly replay: Replay,
    private readonly output: readonly Written[],
  ) {
    ({ stack: this.stack, position: this.position } = replay);
  }

  scopes(level: number): DebugProtocol.Scope[] {
    const { replay } = this;
    const scope = (name: string, list: () => Variable[]): DebugProtocol.Scope => ({
      name,
      variablesReference: this.lists.push(list),
      expensive: false,
    });
    const locals = this.locals(level);
    const variables = (): Variable[] =>
      locals?.all().map(([name, value]) => this.variable(name, value, name)) ?? [
        ...(level === 0 ? this.checkpointValues() : []).map(({ name, actual }) =>
          remark([name, actual.text]),
        ),
        remark(['not recorded', whyNoVariables(replay)]),
      ];
    const title = replay.ended && locals ? 'Locals, before the last step' : 'Locals';
    return [
      { ...scope(title, variables), presentationHint: 'locals' },
      ...(replay.prediction ? [scope('Model', () => modelRows(replay).map(remark))] : []),
      scope('Run', () => this.runRows().map(remark)),
    ];
  }

  variables(reference: number): Variable[] {
    return this.lists[reference - 1]?.() ?? [];
  }

  evaluate(text: string, level: number): Variable {
    const { history } = this.replay;
    const locals = this.locals(level);
    const measured =
      level === 0 && !locals && this.checkpointValues().find(({ name }) => name === text.trim());
    if (measured) return remark([text, measured.actual.text]);
    if (!history || !locals) throw new InputError('not-in-run', whyNoVariables(this.replay));
    const value = compileExpression(text, history)(locals);
    if (value) return this.variable(text, value, text);
    throw new InputError('not-in-run', `${text.trim()} has no recorded value at this step.`);
  }

  /** These were measured with the run, so they are known even where no variables were recorded. */
  private checkpointValues(): Milestone[] {
    const here = this.replay.milestones.at(this.position).filter(({ actual }) => actual.code);
    return [...new Map(here.map((each) => [each.name, each])).values()];
  }

  private locals(level: number): Locals | undefined {
    return this.replay.localsAt(this.position, this.stack[level]?.recorded ?? null);
  }

  private variable(name: string, value: RecordedValue, evaluateName?: string): Variable {
    const { text, type, children, more } = value;
    const items = (): Variable[] => [
      ...this.replay.history!.childrenOf(value).map(([key, item]) => this.variable(key, item)),
      ...(more ? [remark(['…', `${formatCount(more)} more, not recorded`])] : []),
    ];
    return {
      name: printable(name),
      value: printable(text),
      type: printable(type),
      evaluateName,
      variablesReference: children?.length ? this.lists.push(items) : 0,
      presentationHint: readOnly,
    };
  }

  private runRows(): [string, string][] {
    const { replay } = this;
    const written = writtenBetween(this.output, -1, this.position).map(({ text }) => text);
    const text = written.join('');
    const tail = text.length > OUTPUT_CHARS ? `…${text.slice(-OUTPUT_CHARS)}` : text;
    const rows: [string, string][] = [['step', positionText(replay)]];
    if (replay.ended) rows.push(['result', endText(replay)]);
    if (text) rows.push(['output so far', JSON.stringify(tail)]);
    return rows;
  }
}
