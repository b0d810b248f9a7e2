/** What the app may load, wherever it is served: by header from the bridge, and in its own page. */
export const appPolicy = [
  "default-src 'self'",
  "script-src 'self' 'wasm-unsafe-eval'",
  // The editor and the diagrams set styles from script.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "media-src 'self' blob:",
  // With the person's consent, the page reaches another bridge or fetches a linked patch.
  "connect-src 'self' ws: wss: https: http://localhost:* http://127.0.0.1:*",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Whether that policy lets the app fetch from another origin's address. */
export const mayFetch = ({ protocol, hostname }: URL): boolean =>
  protocol === 'https:' || ['localhost', '127.0.0.1'].includes(hostname);
