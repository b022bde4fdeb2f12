import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { FrameLocator, Locator, Page } from 'playwright-core';
import { vi } from 'vitest';
import { contributes } from '../../../package.json';
import { dedent } from '../../support/workspace';
import type { InEditor } from './driver';
import { QuickInput } from './quick-input';
import type { Session } from './session';
import { TextEditor } from './text-editor';
import { PATIENCE_MS, POLLING, shown } from './waiting';

const THEMES = {
  dark: ['Dark Modern', 'vs-dark'],
  light: ['Light Modern', 'vs'],
  'high-contrast': ['Default High Contrast', 'hc-black'],
} as const;

/** The titles of the commands that the palette never lists. */
const UNLISTED = contributes.menus.commandPalette
  .filter(({ when }) => when === 'false')
  .map((item) => contributes.commands.find(({ command }) => command === item.command)!.title);

/** The editor's window, as one test uses it. Every method waits for what is shown. */
export class Editor {
  readonly page: Page;
  readonly quickInput: QuickInput;

  constructor(
    private readonly session: Session,
    /** This test's own folder, inside the window's workspace. */
    readonly root: string,
  ) {
    this.page = session.page;
    this.quickInput = new QuickInput(session.page);
    mkdirSync(root, { recursive: true });
  }

  /** Runs `work` in the extension host. It is sent as text, so it can use only its parameters. */
  async evaluate<Argument, Result>(
    work: InEditor<Argument, Result>,
    argument?: Argument,
  ): Promise<Result> {
    await this.session.settings.putBackLeftOver();
    return this.session.driver.evaluate(work, argument);
  }

  path(name: string): string {
    return path.resolve(this.root, name);
  }

  addFiles(files: Record<string, string | Uint8Array>): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(path.dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), typeof content === 'string' ? dedent(content) : content);
    }
  }

  /** Opens a file as a click in the Explorer would, with the cursor on `line` if it is text. */
  async open(name: string, line = 1): Promise<TextEditor> {
    await this.evaluate(
      async (vscode, { file, line }) => {
        const selection = new vscode.Range(line - 1, 0, line - 1, 0);
        const options = { selection, preview: false, viewColumn: 1 };
        await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), options);
      },
      { file: this.path(name), line },
    );
    return this.textEditor(path.basename(name));
  }

  /** The visible text editor whose address has `name` in it. */
  textEditor(name: string): TextEditor {
    return new TextEditor(this.page, name);
  }

  /** Starts a command and does not wait for it, since it may go on to ask something. */
  async command(id: string, ...args: unknown[]): Promise<void> {
    await this.evaluate(
      (vscode, { id, args }) => void vscode.commands.executeCommand(id, ...args),
      {
        id,
        args,
      },
    );
  }

  /** Predict & run (or Measure only) with no picker. It resolves when the run is complete. */
  async check(
    file: string,
    name: string,
    call: { call?: string; setup?: string; test?: string },
    command: 'predictAndRun' | 'measure' = 'predictAndRun',
  ): Promise<void> {
    await this.evaluate(
      (vscode, { command, file, name, call }) =>
        vscode.commands.executeCommand(`foretrace.${command}`, vscode.Uri.file(file), name, call),
      { command, file: this.path(file), name, call },
    );
  }

  /** Makes the endpoint at this address the only model. */
  useEndpoint(baseUrl: string, model = 'scripted'): Promise<void> {
    return this.settings({ 'foretrace.models': [{ provider: 'custom', model, baseUrl }] });
  }

  /** Runs a command by its title, as a user does: from the palette, or else from More Commands. */
  async palette(title: string): Promise<void> {
    const own = title.replace('Foretrace: ', '');
    if (UNLISTED.some((unlisted) => unlisted.startsWith(own))) {
      await this.command('foretrace.moreCommands');
      await this.quickInput.waitFor('More Foretrace commands');
      await this.quickInput.type(own);
      return this.quickInput.pick(own);
    }
    await this.command('workbench.action.showCommands');
    await this.quickInput.type(`>${title}`);
    await this.quickInput.pick(title);
  }

  /** Changes the user's settings until the test ends. */
  settings(values: Record<string, unknown>): Promise<void> {
    return this.session.settings.set(values);
  }

  async theme(name: keyof typeof THEMES): Promise<void> {
    const [theme, cssClass] = THEMES[name];
    await this.settings({ 'workbench.colorTheme': theme });
    await this.page.locator(`.monaco-workbench.${cssClass}`).waitFor();
  }

  /** The page inside the visible webview; the last, if there are several. */
  webview(): FrameLocator {
    return this.page
      .locator('iframe.webview:visible')
      .last()
      .contentFrame()
      .frameLocator('#active-frame');
  }

  /** Presses one of a run report's buttons, under More actions if it is tucked away there. */
  async reportAction(name: string | RegExp): Promise<void> {
    const lead = this.webview().locator('.lead');
    const button = lead.getByRole('button', { name, includeHidden: true });
    await button.waitFor({ state: 'attached' });
    if (!(await button.isVisible())) await lead.getByText('More actions').click();
    await button.click();
  }

  /** Answers the Save dialog, which drops an Enter that comes while it reads a folder. */
  async saveAs(name: string): Promise<void> {
    const input = this.quickInput.widget.locator('.quick-input-box input');
    const options = { timeout: PATIENCE_MS, interval: 200 };
    // Until the dialog is up, the box still holds what was last typed into it.
    const offered = async () =>
      (await input.isVisible()) && path.isAbsolute(await input.inputValue());
    await vi.waitUntil(offered, options);
    await vi.waitUntil(async () => {
      if (existsSync(this.path(name))) return true;
      if ((await input.count()) === 0) return false;
      // The dialog may close between the two.
      await input.fill(this.path(name), { timeout: 2000 }).catch(() => {});
      // Once it has read the folder, the dialog may put its own suggestion back.
      await this.page.waitForTimeout(500);
      const typed = await input.inputValue({ timeout: 2000 }).catch(() => '');
      if (typed === this.path(name)) await input.press('Enter', { timeout: 2000 }).catch(() => {});
      return false;
    }, options);
  }

  /** Waits for a notification with this text. */
  async notification(text: string | RegExp): Promise<Locator> {
    const began = performance.now();
    const places = '.notification-toast, .notifications-center .notification-list-item';
    const found = this.page.locator(places, { hasText: text }).first();
    const bell = this.page.locator('.statusbar-item .codicon-bell-dot');
    await vi.waitUntil(async () => {
      if (await found.isVisible()) return true;
      // The editor shows no toast for a notification that closely follows several others.
      const toasts = await this.page.locator('.notification-toast').count();
      const isHidden = toasts === 0 && (await bell.isVisible());
      if (isHidden && performance.now() > began + 5000)
        await this.command('notifications.showList');
      return false;
    }, POLLING);
    return found;
  }

  /** Waits for a modal dialog with this text, and presses one of its buttons. */
  async answerDialog(text: string | RegExp, button: string): Promise<void> {
    const dialog = this.page.locator('.monaco-dialog-box', { hasText: text });
    await (await shown(dialog)).getByRole('button', { name: button, exact: true }).click();
  }

  /** Waits for a row of the Runs view, and closes that view again. */
  async listedInRuns(text: string): Promise<void> {
    await this.command('foretrace.runs.focus');
    await shown(this.page.getByRole('treeitem').filter({ hasText: text }).first());
    await this.command('workbench.action.closeSidebar');
  }

  /** The text of the selected rows of the Runs view, which must be open. Poll it. */
  async selectedInRuns(): Promise<string> {
    const rows = this.page.getByRole('tree', { name: 'Runs' }).locator('[aria-selected=true]');
    return (await rows.allInnerTexts()).join().replace(/\s+/g, ' ').trim();
  }

  /** Whatever in a tab, its tooltip or the breadcrumbs shows Foretrace's storage or an id. */
  async internalPaths(): Promise<string[]> {
    const texts = await this.page
      .locator('.tabs-container .tab .monaco-icon-label, .breadcrumbs-control:visible')
      .evaluateAll((all) => all.map((one) => `${one.textContent} ${one.ariaLabel ?? ''}`));
    return texts.filter((text) => /globalStorage|\d{12}|[\da-f]{8}-[\da-f]{4}/.test(text));
  }

  statusItem(text: string | RegExp): Promise<Locator> {
    return shown(this.page.locator('.statusbar-item', { hasText: text }).first());
  }

  tab(text: string | RegExp): Promise<Locator> {
    return shown(this.page.locator('.tabs-container .tab', { hasText: text }).first());
  }

  async screenshot(file: string): Promise<void> {
    await this.page.screenshot({ path: file, animations: 'disabled' });
  }

  /** Reloads the window, as some settings need. */
  async reload(): Promise<void> {
    await this.session.settings.putBackLeftOver();
    await this.session.reload();
  }

  /** Opens the workspace in a second window, for as long as `work` takes. */
  async inSecondWindow(work: (editor: Editor) => Promise<void>): Promise<void> {
    await this.session.settings.putBackLeftOver();
    const page = await this.page.context().browser()!.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    const second = new Editor({ ...this.session, page }, this.root);
    await this.session.driver
      .visit(
        () => page.goto(this.page.url(), { timeout: 0 }),
        () => work(second),
      )
      .finally(() => page.close());
  }

  /** Leaves the window as the next test expects to find it. */
  async reset(): Promise<void> {
    const dialog = this.page.locator('.monaco-dialog-box');
    if (await dialog.isVisible()) await dialog.press('Escape');
    await this.evaluate(async (vscode, _, kept) => {
      const run = vscode.commands.executeCommand;
      await run('workbench.action.closeQuickOpen');
      if (vscode.debug.activeDebugSession) await vscode.debug.stopDebugging();
      vscode.debug.removeBreakpoints(vscode.debug.breakpoints);
      for (const disposable of kept.disposables.splice(0)) disposable.dispose();
      await run('foretrace.clear');
      for (const notebook of vscode.workspace.notebookDocuments.filter(({ isDirty }) => isDirty)) {
        await vscode.window.showNotebookDocument(notebook, { viewColumn: 1 });
        await run('workbench.action.revertAndCloseActiveEditor');
      }
      for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
        await vscode.window.showTextDocument(document);
        await run('workbench.action.revertAndCloseActiveEditor');
      }
      await run('workbench.action.closeAllGroups');
      await run('workbench.action.closePanel');
      await run('workbench.action.closeSidebar');
      await run('notifications.clearAll');
      await run('notifications.hideList');
    });
    this.session.settings.endTest();
  }
}
