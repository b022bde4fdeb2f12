import type { DebugProtocol } from '@vscode/debugprotocol';
import { InputError } from '../core/errors';
import { formatCount } from '../core/format';
import { printable } from '../core/printable';
import type { RecordedValue } from '../core/recording';
import type { Milestone } from './milestones';
import { endText, modelRows, positionText, whyNoVariables } from './narration';
import { writtenBetween, type Written } from './output';
import type { Replay } from './replay';
import type { Frame } from './timeline';
import type { Recorded } from './windows';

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
    const at = this.recorded(level);
    const locals = at && replay.history?.localsAt(at.frame, at.step);
    const globals = (at && replay.history?.globalsAt(at.frame, at.step)?.all()) ?? [];
    const unhidden = globals.filter(([name]) => !locals?.get(name));
    const rows = (all: [string, RecordedValue][]): Variable[] =>
      all.map(([name, value]) => this.variable(name, value, name));
    const variables = (): Variable[] =>
      (locals && rows(locals.all())) ?? [
        ...(level === 0 ? this.checkpointValues() : []).map(({ name, actual }) =>
          remark([name, actual.text]),
        ),
        remark(['not recorded', whyNoVariables(replay)]),
      ];
    const title = replay.ended && locals ? 'Locals, before the last step' : 'Locals';
    return [
      { ...scope(title, variables), presentationHint: 'locals' },
      ...(unhidden.length > 0 ? [scope('Globals', () => rows(unhidden))] : []),
      ...(replay.prediction ? [scope('Model', () => modelRows(replay).map(remark))] : []),
      scope('Run', () => this.runRows().map(remark)),
    ];
  }

  variables(reference: number): Variable[] {
    return this.lists[reference - 1]?.() ?? [];
  }

  evaluate(text: string, level: number): Variable {
    const { history } = this.replay;
    const at = this.recorded(level);
    const measured =
      level === 0 && !at && this.checkpointValues().find(({ name }) => name === text.trim());
    if (measured) return remark([text, measured.actual.text]);
    if (!history || !at) throw new InputError('not-in-run', whyNoVariables(this.replay));
    const value = this.replay.readExpression(text).value(history.visibleAt(at.frame, at.step));
    return this.variable(text, value, text);
  }

  /** These were measured with the run, so they are known even where no variables were recorded. */
  private checkpointValues(): Milestone[] {
    const here = this.replay.milestones.at(this.position).filter(({ actual }) => actual.code);
    return [...new Map(here.map((each) => [each.name, each])).values()];
  }

  private recorded(level: number): Recorded | undefined {
    return this.replay.recordedAt(this.position, this.stack[level]?.recorded ?? null);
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
