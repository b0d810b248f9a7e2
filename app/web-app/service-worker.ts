import type { Release } from './format';

// TypeScript has no library for a service worker's scope that can stand beside the DOM's.
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare const self: {
  registration: { scope: string };
  clients: { claim(): Promise<void> };
  skipWaiting(): Promise<void>;
  addEventListener(type: string, listener: (event: WorkerEvent) => void): void;
};
declare const release: Release;

const { scope } = self.registration;
/** Other apps may share the origin, and so its caches. */
const family = `famulus-web-app ${scope} `;
const cacheName = family + release.id;
const urls = release.files.map((file) => new URL(file, scope).href);

async function install(): Promise<void> {
  const cache = await caches.open(cacheName);
  await Promise.all(
    urls.map(async (url) => {
      const response = await fetch(url, { cache: 'no-cache' });
      if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
      // Many hosts redirect index.html, and a redirected response may not answer a navigation.
      await cache.put(url, new Response(response.body, { headers: response.headers }));
    }),
  );
}

async function activate(): Promise<void> {
  const older = (await caches.keys()).filter((key) => key.startsWith(family) && key !== cacheName);
  await Promise.all(older.map((key) => caches.delete(key)));
  await self.clients.claim();
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));
// The page's only message: the person has asked for the new version.
self.addEventListener('message', () => void self.skipWaiting());
self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  const url = origin + pathname.replace(/\/$/, '/index.html');
  if (event.request.method !== 'GET' || !urls.includes(url)) return;
  const kept = caches.match(url, { cacheName, ignoreVary: true });
  event.respondWith(kept.then((response) => response ?? fetch(event.request)));
});
