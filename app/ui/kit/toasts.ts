import { createSignal } from 'solid-js';
import { Failure } from '../../../shared/contract/errors';

export interface Toast {
  message: string;
  hint?: string;
  failed?: boolean;
  /** It stays, with a progress bar, until its work has ended. */
  busy?: boolean;
  action?: { title: string; run: () => unknown } | undefined;
}

const mostAtOnce = 3;
const [shown, setShown] = createSignal<readonly Toast[]>([]);
/** The messages on screen, oldest first. */
export const toasts = shown;

export function dismiss(toast: Toast): void {
  setShown((all) => all.filter((other) => other !== toast));
}

function show(toast: Toast): void {
  setShown((all) =>
    [...all.filter(({ message }) => message !== toast.message), toast].slice(-mostAtOnce),
  );
}

/** Says briefly that something was done, and may offer what to do next. */
export function notify(message: string, action?: Toast['action']): void {
  show({ message, action });
}

/** Shows that work is under way which a reload would cut short, and has the browser ask first. */
export async function showProgress<T>(message: string, work: Promise<T>): Promise<T> {
  const toast = { message, busy: true };
  const askFirst = (event: Event) => event.preventDefault();
  addEventListener('beforeunload', askFirst);
  // Work that ends at once needs no message.
  const timer = setTimeout(() => show(toast), 200);
  try {
    return await work;
  } finally {
    clearTimeout(timer);
    dismiss(toast);
    removeEventListener('beforeunload', askFirst);
  }
}

/** Awaits what the person started. A failure is shown with its hint, and gives undefined. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (thrown) {
    const { code, message, hint } = Failure.from(thrown);
    if (code !== 'cancelled') show({ message, hint, failed: true });
    return undefined;
  }
}
