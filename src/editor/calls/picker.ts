import * as vscode from 'vscode';
import { messageOf } from '../../core/errors';
import { abbreviate } from '../../core/format';
import { hasEntry, invocationIn } from '../../core/invocation';
import { isScript, WHOLE_SCRIPT } from '../../core/script';
import { testParts } from '../../check/report/call';
import { mayRunManyTimes, mayRunUnasked } from '../consent';
import type { EditorContext } from '../context';
import { chosenModel } from '../models/chosen';
import { withoutIcons } from '../plain-text';
import type { CallSpec } from '../target';
import { editCall } from './draft';
import type { PickedFunction } from './function';
import { GROUPS, Offers, type Offer } from './offers';
import { button, SAVE, separator, UNSAVE } from './rows';
import { pickScriptRun, scriptRow } from './script';

type Choice = { run: CallSpec } | { edit: CallSpec } | 'type' | 'mend' | 'script';

export interface Asking {
  /** The first row gives no call, and leaves it to a review to find its own. */
  orNone?: boolean;
  /** A call that did not run, to be mended. */
  failed?: CallSpec;
}

interface Item extends vscode.QuickPickItem {
  offer?: Offer;
  /** The others leave the picker open. */
  choice?: Choice | 'suggest' | 'try' | 'run-tests';
}

/** What one row of the picker shows whole. */
const ROW_CHARS = 70;
/** After a longer call, its notes would be out of sight. */
const BESIDE_CHARS = 50;
const MOST_PROBLEMS = 3;

const EDIT = button('edit', 'Edit before running');

function offerItem(offer: Offer, saved: boolean, { document }: PickedFunction): Item {
  const { call, setup, test } = offer.call;
  const hidesCode = [call, setup].some(
    (code = '') => code.length > ROW_CHARS || code.includes('\n'),
  );
  // A model's code never runs before the user has seen all of it.
  const review = offer.group === 'suggested' && hidesCode;
  const { file, name } = testParts(test ?? '');
  const notes = [file, offer.note, review && 'opens for review'].filter(Boolean).join(', ');
  const isLong = call !== undefined && call.length > BESIDE_CHARS;
  const below = [isLong && notes, setup && `Set-up: ${setup.trim().replaceAll('\n', ' ⏎ ')}`];
  return {
    label: withoutIcons(abbreviate(call ?? name, 200)),
    description: isLong ? '' : withoutIcons(notes),
    detail: withoutIcons(abbreviate(below.filter(Boolean).join(' · '), 200)) || undefined,
    iconPath: new vscode.ThemeIcon(test ? 'beaker' : 'play'),
    ...(isScript(offer.call) && scriptRow(document.fileName, offer.call)),
    buttons: [...(call ? [EDIT] : []), saved ? UNSAVE : SAVE],
    offer,
    choice: review ? { edit: offer.call } : { run: offer.call },
  };
}

function itemsFor(
  offers: Offers,
  target: PickedFunction,
  typed: string,
  { model, orNone }: Asking & { model?: string },
): Item[] {
  const action = (
    icon: string,
    label: string,
    choice: Item['choice'],
    description?: string,
  ): Item => ({
    label: withoutIcons(label),
    description: description && withoutIcons(description),
    iconPath: new vscode.ThemeIcon(icon),
    choice,
  });
  const template = target.function.template ?? '';
  const run = { ...action('play', typed, { run: { call: typed } }, 'run this'), alwaysShow: true };
  // Brackets make it a call and no longer a filter, so Enter must not pick a similar older one.
  if (typed.includes('(')) return [{ ...run, buttons: [EDIT] }];
  const rows = (some: Offer[]): Item[] =>
    some.flatMap((offer, index) => [
      ...(some[index - 1]?.group === offer.group ? [] : [separator(GROUPS[offer.group])]),
      offerItem(offer, offers.isSaved(offer.call), target),
    ]);
  const all = offers.all();
  // Tests are many and are found late. Above the rest, they would move it from under the pointer.
  const last = all.filter(({ group }) => group === 'tests' || group === 'reaching');
  const failed = all.filter(({ group }) => group === 'failed');
  const { awaitsTrying, known } = offers.finding;
  const notice = (label: string, detail: string, choice: Item['choice']): Item => ({
    ...action('warning', label, choice),
    detail: withoutIcons(detail),
  });
  const hasUnrunTests = !known.tests && last.length > 0;
  const script = action(
    'terminal',
    'Through the script…',
    'script',
    'its first call as the file runs',
  );
  const none = action(
    'wand',
    'Find the calls for me',
    { run: {} },
    'from its tests, examples and types',
  );
  // A word only filters these rows. They stay as they are, as Enter picks by place after fast typing.
  const items: Item[] = [
    ...(orNone ? [none] : []),
    ...rows(all.filter((offer) => !last.includes(offer) && !failed.includes(offer))),
    separator('New'),
    ...(target.script?.guarded === false ? [script] : []),
    ...(awaitsTrying ? [action('search', 'Find a call that works', 'try', 'runs your code')] : []),
    action('symbol-function', 'Type a call…', 'type', template),
    action('edit', 'Write a call with set-up…', { edit: { call: template } }),
    ...(target.script?.guarded ? [script] : []),
    ...(model ? [action('sparkle', 'Suggest calls', 'suggest', `asks ${model}`)] : []),
    ...offers.problems
      .slice(0, MOST_PROBLEMS)
      .map((problem) => notice('Mend .foretrace/calls.json', problem, 'mend')),
    ...(known.problem ? [notice('No call was found', known.problem, 'type')] : []),
    ...rows(failed),
    ...rows(last),
    ...(hasUnrunTests
      ? [action('run-all', 'Run these tests to see which reach it', 'run-tests')]
      : []),
    ...(known.tests?.problems ?? [])
      .slice(0, MOST_PROBLEMS)
      .map((problem) => notice('While the tests ran', problem, 'run-tests')),
  ];
  const isMatched = items.some(
    ({ label, description = '', choice }) =>
      choice && `${label}\n${description}`.toLowerCase().includes(typed.toLowerCase()),
  );
  // Such as `table[3]`. With that for a label, it would come before any looser match.
  return isMatched ? items : [...items, { ...run, label: 'Run', description: run.label }];
}

async function choose(
  context: EditorContext,
  target: PickedFunction,
  offers: Offers,
  { orNone, failed }: Asking,
): Promise<Choice | undefined> {
  // A model that is set up wrongly is reported when it is asked to predict.
  const asker = await chosenModel(context).catch(() => undefined);
  await context.work.guard(() => offers.finding.guess());
  const picker = vscode.window.createQuickPick<Item>();
  const closed = new AbortController();
  const title = withoutIcons(`Which call of ${target.function.name}?`);
  const refresh = (): void => {
    if (closed.signal.aborted) return;
    picker.items = itemsFor(offers, target, picker.value.trim(), { model: asker?.model, orNone });
  };
  /** For rows that change unasked, which must not change what Enter would run. */
  const refreshInPlace = (): void => {
    const [active] = picker.activeItems;
    refresh();
    // A guess gives way to the call that was found.
    const wasGuess = active?.offer?.group === 'found' || active?.choice === 'try';
    const same =
      picker.items.find(
        ({ label, detail }) => label === active?.label && detail === active.detail,
      ) ?? picker.items.find(({ offer }) => wasGuess && offer?.group === 'found');
    if (same && same.choice !== 'suggest') picker.activeItems = [same];
  };
  let pending = 0;
  const fillFrom = async (source: Promise<void>): Promise<void> => {
    picker.busy = ++pending > 0;
    await source.catch(
      (error) => closed.signal.aborted || context.work.showError(messageOf(error)),
    );
    if (closed.signal.aborted) return;
    Object.assign(picker, { busy: --pending > 0, title });
    refreshInPlace();
  };
  const { uri } = target.document;
  const tryCalls = async (withTests: boolean): Promise<void> => {
    if (!(await mayRunManyTimes(context, uri, 'finding a call'))) return;
    await offers.finding.try(withTests, closed.signal, refreshInPlace);
  };
  Object.assign(picker, {
    title,
    // Only what the box holds is run, so a call with a set-up stays in its row.
    value: (!failed?.setup && failed?.call) || '',
    placeholder: 'Type a word to filter, or a call to run',
    ignoreFocusOut: true,
    matchOnDescription: true,
  });
  return new Promise<Choice | undefined>((resolve) => {
    picker.onDidChangeValue(refresh);
    picker.onDidHide(() => resolve(undefined));
    picker.onDidAccept(() => {
      const [choice, typed] = [picker.selectedItems[0]?.choice, picker.value.trim()];
      // The rows may lag behind fast typing, so the text itself decides.
      if (typed.includes('(') || (typed && !choice)) resolve({ run: { call: typed } });
      else if (choice === 'try' || choice === 'run-tests')
        void fillFrom(tryCalls(choice !== 'try'));
      else if (choice !== 'suggest') return choice && resolve(choice);
      else if (asker && picker.title === title) {
        const report = (status: string): unknown => (picker.title = withoutIcons(status));
        report('asking');
        void fillFrom(offers.suggest(asker, closed.signal, report));
      }
    });
    picker.onDidTriggerItemButton(({ item: { offer }, button: pressed }) => {
      if (pressed === EDIT) resolve({ edit: offer?.call ?? { call: picker.value.trim() } });
      else if (offer)
        void context.work.guard(() => offers.toggleSaved(offer.call)).then(refreshInPlace);
    });
    if (offers.finding.isWanted && mayRunUnasked(context, uri))
      void fillFrom(offers.finding.try(false, closed.signal, refreshInPlace));
    refresh();
    picker.show();
    void fillFrom(offers.findProblems());
    void fillFrom(offers.findTests(closed.signal));
  }).finally(() => {
    closed.abort();
    picker.dispose();
  });
}

async function typeCall({
  function: { name, template },
}: PickedFunction): Promise<CallSpec | undefined> {
  const value = template ?? '';
  const [open, close] = [value.lastIndexOf('('), value.lastIndexOf(')')];
  const call = await vscode.window.showInputBox({
    title: withoutIcons(`Call ${name}`),
    prompt: "Any expression in the file's scope.",
    value,
    valueSelection: open < 0 || close < open ? undefined : [open + 1, close],
    ignoreFocusOut: true,
  });
  return call?.trim() ? { call: call.trim() } : undefined;
}

/** Asks for a call of a function, and remembers it. */
export async function pickCall(
  context: EditorContext,
  target: PickedFunction,
  asking: Asking = {},
): Promise<CallSpec | undefined> {
  if (target.function.name === WHOLE_SCRIPT) return pickScriptRun(context, target);
  const offers = new Offers(context, target);
  const choice = await choose(context, target, offers, asking);
  if (choice === 'mend') await vscode.window.showTextDocument(vscode.Uri.file(offers.savedFile));
  if (choice === undefined || choice === 'mend') return undefined;
  const call =
    choice === 'type'
      ? await typeCall(target)
      : choice === 'script'
        ? await pickScriptRun(context, target)
        : 'run' in choice
          ? choice.run
          : await editCall(target, choice.edit);
  if (call === undefined || (hasEntry(call) && !(await offers.take(call)))) return undefined;
  // A test that is itself the target is traced whole, whatever its framework calls its function.
  const isOwnTest = call.test !== undefined && call.test === target.function.test;
  return { ...invocationIn(call), function: isOwnTest ? undefined : target.function.name };
}
