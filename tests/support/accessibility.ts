import AxeBuilder from '@axe-core/playwright';
import type { Page } from '@playwright/test';

/** The serious and critical faults that axe finds within a selector; with `rule`, by that alone. */
export async function findAccessibilityFaults(page: Page, within: string, rule?: string) {
  // Loading axe takes longer than most checks, so a page gets it once.
  const isLoaded = await page.evaluate(() => 'axe' in window);
  const { violations } = await new AxeBuilder({ page, ...(isLoaded && { axeSource: ';' }) })
    .setLegacyMode()
    .include(within)
    .options({ resultTypes: ['violations'], preload: false, ...(rule && { runOnly: [rule] }) })
    .analyze();
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`));
}
