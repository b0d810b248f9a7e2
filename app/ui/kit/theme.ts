import { createMemo, createRoot } from 'solid-js';
import { createMediaQuery } from './media';
import { preference } from './preference';
import './theme.css';
import './kit.css';
import './touch.css';

export const themes = ['system', 'dark', 'light'] as const;
export const [theme, setTheme] = preference<(typeof themes)[number]>('theme', 'system');

const systemIsLight = createMediaQuery('(prefers-color-scheme: light)');

/** It changes after the CSS variables have, so a canvas that follows it reads the new colours. */
export const isDark = createRoot(() => {
  const dark = createMemo(() => {
    const light = theme() === 'system' ? systemIsLight() : theme() === 'light';
    document.documentElement.dataset.theme = light ? 'light' : 'dark';
    return !light;
  });
  return dark;
});
