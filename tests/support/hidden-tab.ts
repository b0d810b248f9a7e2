import type { Browser } from '@playwright/test';

/** The switches with which Playwright keeps a tab in the background at full speed. */
export const againstThrottling = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
];

/** A tab behind another. Playwright keeps its own pages visible, so this is in no context of its. */
export async function openHiddenTab(browser: Browser, url: string) {
  const devtools = await browser.newBrowserCDPSession();
  const context = await devtools.send('Target.createBrowserContext');
  const tab = await devtools.send('Target.createTarget', { url, ...context });
  const { sessionId } = await devtools.send('Target.attachToTarget', tab);
  await devtools.send('Target.createTarget', { url: 'about:blank', ...context });
  return {
    /** This also counts as the person's click. */
    async visibility(): Promise<string> {
      const answer = new Promise<{ message: string }>((resolve) =>
        devtools.once('Target.receivedMessageFromTarget', resolve),
      );
      const params = { expression: 'document.visibilityState', userGesture: true };
      const message = JSON.stringify({ id: 1, method: 'Runtime.evaluate', params });
      await devtools.send('Target.sendMessageToTarget', { sessionId, message });
      return JSON.parse((await answer).message).result.result.value;
    },
    close: () => devtools.send('Target.disposeBrowserContext', context),
  };
}
