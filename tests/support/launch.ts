/** Chrome reads only the last such list, so this one repeats what Playwright depends on. */
const disabledFeatures = [
  'AvoidUnnecessaryBeforeUnloadCheckSync',
  'DestroyProfileOnBrowserClose',
  'MediaRouter',
  'PaintHolding',
  // Each window would render its address bar's popup, which is a sixth of a short test's work.
  'WebUIOmniboxPopup',
  'WebUIOmniboxAimPopup',
];

/** The options with which the tests start Chrome, with these flags added. */
export const launchWith = (...args: string[]) => ({
  executablePath: process.env.FAMULUS_CHROME,
  args: [`--disable-features=${disabledFeatures.join()}`, ...args],
});
