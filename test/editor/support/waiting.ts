import type { Locator } from 'playwright-core';
import { vi } from 'vitest';

/** The longest wait for anything to be shown. */
export const PATIENCE_MS = Number(process.env.FORETRACE_PATIENCE_MS ?? 45_000);

export const POLLING = { timeout: PATIENCE_MS, interval: 60 };

/** Playwright's own wait soon looks only twice a second, which adds up over the suite. */
export async function shown(locator: Locator): Promise<Locator> {
  await vi.waitFor(async () => {
    if (!(await locator.isVisible())) throw new Error(`Not shown: ${String(locator)}`);
  }, POLLING);
  return locator;
}
