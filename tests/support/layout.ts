import type { Page } from '@playwright/test';

/** Whatever can be used but lies outside the window, with nothing to scroll or pan it in. */
export const findCutOff = (page: Page) =>
  page.evaluate(() => {
    const scrolls = (element, way) =>
      element &&
      (/auto|scroll/.test(getComputedStyle(element)[way]) || scrolls(element.parentElement, way));
    return [...document.querySelectorAll('button, input, select, dialog, [role]:not(svg *)')]
      .filter((element) => element.checkVisibility())
      .filter((element) => {
        const { left, right, bottom } = element.getBoundingClientRect();
        const isBeside = left < -1 || right > innerWidth + 1;
        return (
          (isBeside && !scrolls(element.parentElement, 'overflowX')) ||
          (bottom > innerHeight + 1 && !scrolls(element.parentElement, 'overflowY'))
        );
      })
      .map((element) => element.outerHTML.slice(0, 120));
  });

/**
 * Whatever can be pressed and is under 44 px either way, with its label or its `::after` counted.
 * Shapes in a drawing are left out, since they grow with its zoom.
 */
export const findSmallTargets = (page: Page) =>
  page.evaluate(() => {
    const roles = ['button', 'slider', 'option', 'separator', 'tab', 'switch'];
    const targets = [
      'button, input, select, summary, a.button',
      ...roles.map((role) => `[role=${role}]`),
    ];
    return [...document.querySelectorAll(targets.join())]
      .filter((element) => element.checkVisibility() && !element.matches('svg *'))
      .flatMap((element) => {
        const box = (element.closest('label') ?? element).getBoundingClientRect();
        const after = getComputedStyle(element, '::after');
        const width = Math.max(box.width, parseFloat(after.width) || 0);
        const height = Math.max(box.height, parseFloat(after.height) || 0);
        return Math.min(width, height) < 43.5
          ? `${width}×${height} ${element.outerHTML.slice(0, 120)}`
          : [];
      });
  });
