import type { Driver } from './driver';

/** Nothing blinks, slides or pops up unasked. */
export const QUIET_SETTINGS = {
  'foretrace.confirmRuns': false,
  'foretrace.openReport': false,
  'foretrace.cacheReplies': false,
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.reduceMotion': 'on',
  'workbench.tips.enabled': false,
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'editor.cursorBlinking': 'solid',
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.quickSuggestions': { other: 'off' },
  'editor.occurrencesHighlight': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'git.autoRepositoryDetection': false,
  'remote.autoForwardPorts': false,
  'files.autoSave': 'off',
  'files.hotExit': 'off',
  'files.simpleDialog.enable': true,
  'security.workspace.trust.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
};

/**
 * The user's settings. Each write is slow, and most tests begin by setting what the last one did.
 * So a test's changes are put back only once the next has had its say.
 */
export class Settings {
  private readonly changed = new Set<string>();
  private readonly leftOver = new Set<string>();

  constructor(private readonly driver: Driver) {}

  async set(values: Record<string, unknown>): Promise<void> {
    for (const key of Object.keys(values)) {
      this.changed.add(key);
      this.leftOver.delete(key);
    }
    await this.write(Object.entries(values));
  }

  endTest(): void {
    for (const key of this.changed) this.leftOver.add(key);
    this.changed.clear();
  }

  /** Call it before the editor does anything. */
  async putBackLeftOver(): Promise<void> {
    const usual: Record<string, unknown> = QUIET_SETTINGS;
    const keys = [...this.leftOver];
    this.leftOver.clear();
    if (keys.length > 0) await this.write(keys.map((key) => [key, usual[key]]));
  }

  private write(entries: [string, unknown][]): Promise<void> {
    return this.driver.evaluate(async ({ workspace }, entries) => {
      for (const [key, value] of entries) {
        const settings = workspace.getConfiguration();
        const now = settings.inspect(key)?.globalValue ?? null;
        if (JSON.stringify(now) !== JSON.stringify(value))
          await settings.update(key, value ?? undefined, true);
      }
    }, entries);
  }
}
