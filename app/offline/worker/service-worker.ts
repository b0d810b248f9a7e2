import { precacheAndRoute, type PrecacheEntry } from 'workbox-precaching';

declare const self: ServiceWorkerGlobalScope;
/** Filled in by the build. */
declare const appFiles: PrecacheEntry[];

// Only the build's own files are answered, so /api, /mcp and /ws always reach the bridge. A query
// is the page's to read: it passes a token on to the bridge when it connects.
precacheAndRoute(appFiles, { ignoreURLParametersMatching: [/^/], cleanURLs: false });

// The page of a first visit has parts still to load, and the server may be gone by then.
self.addEventListener('activate', (event) => event.waitUntil(self.clients.claim()));

// A new build waits until the page has saved its work and asks for it.
self.addEventListener('message', (event) => {
  if ((event.data as { type?: unknown } | null)?.type === 'SKIP_WAITING') void self.skipWaiting();
});
