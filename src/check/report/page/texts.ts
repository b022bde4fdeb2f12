/** What went in and what came out, as it was. */
import { plural } from '../../../core/format';
import type { ModelView, ReportView } from '../view/types';
import { h, section, textBlock, type Child } from '../../../document/page/dom';
import { disclosure } from '../../../document/page/start';

/** Output this short is shown without being asked for. */
const SHORT = 2_000;

function folded(title: string, text: string | null | undefined, open = false): Child {
  if (!text) return null;
  const size = h('span', { class: 'muted' }, ` ${plural(text.length, 'character')}`);
  return disclosure(title, [title, size], () => textBlock(`text ${title}`, title, text), open);
}

export function inputsAndOutput({ title, setup, arguments: values, output }: ReportView): Child {
  const items = [
    title.length > 240 || title.includes('\n') ? folded('Call', title) : null,
    folded('Set-up', setup),
    folded('Arguments at entry', values.map(({ name, value }) => `${name} = ${value}`).join('\n')),
    folded('Output on stdout', output?.stdout, (output?.stdout.length ?? 0) < SHORT),
    folded('Output on stderr', output?.stderr, (output?.stderr.length ?? 0) < SHORT),
    output?.cut && h('p', { class: 'muted' }, 'The output was too long, and is cut.'),
  ].filter(Boolean);
  return items.length > 0 && section('output', 'Input and output', items);
}

export function exchange(model: ModelView | null): Child {
  if (model === null) return null;
  const items = [
    model.facts.length > 0 && h('p', { class: 'muted sentence' }, model.facts.join(' · ')),
    folded('Prompt', model.prompt),
    folded('Reasoning', model.reasoning),
    folded('Raw reply', model.reply, model.error !== null),
  ].filter(Boolean);
  return items.length > 0 && section('exchange', 'About this prediction', items);
}
