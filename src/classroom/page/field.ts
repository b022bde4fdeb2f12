import { h, type Attributes, type Child } from '../../document/page/dom';

/** A box to type a guess in, and then its problem, if it has one. */
export function field(
  attributes: Attributes & { id?: string },
  onType: (text: string) => void,
  problem?: string,
): Child {
  const about = `${attributes.id}-problem`;
  const input = h('input', {
    autocomplete: 'off',
    spellcheck: 'false',
    on: { input: () => onType(input.value) },
    ...(problem && { 'aria-invalid': 'true', 'aria-describedby': about }),
    ...attributes,
  });
  return [input, problem && h('span', { id: about, class: 'bad problem' }, problem)];
}
