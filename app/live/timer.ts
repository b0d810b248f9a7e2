let worker: Worker | undefined;

/** Waits in a worker, since a hidden tab's own timers may fire only once a minute. */
export function delay(ms: number): Promise<void> {
  worker ??= new Worker(new URL('./timer.worker.ts', import.meta.url), { type: 'module' });
  const { port1, port2 } = new MessageChannel();
  worker.postMessage(ms, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
  });
}
