// These functions run in the page, so each stands alone.

/** An init script that gives `window.mischief` a hold on the page's writes and workers. */
export function prepareMischief() {
  if (!isSecureContext) return;
  const around = (owner, name, wrap) => {
    const original = owner[name];
    owner[name] = function (...args) {
      return wrap(() => original.apply(this, args), args, this);
    };
  };
  const later = setTimeout.bind(window);
  let openWrites = 0;
  let onWrite, onRender, deadline;

  around(FileSystemDirectoryHandle.prototype, 'getFileHandle', (get, [, options], folder) => {
    if (!options?.create || folder.name === 'damaged') return get();
    openWrites++;
    onWrite?.();
    return get();
  });
  around(ReadableStream.prototype, 'pipeTo', (pipe, [sink]) =>
    sink instanceof FileSystemWritableFileStream ? pipe().finally(() => openWrites--) : pipe(),
  );
  around(window, 'setTimeout', (set, [expire, ms]) => {
    if (ms >= 40_000) deadline = expire;
    return set();
  });
  around(Worker.prototype, 'postMessage', (post, [message], worker) => {
    if (message?.path?.[0] === 'renderWav') onRender?.(worker, deadline);
    return post();
  });

  window.mischief = {
    /** Lets some writes pass; then stops the page for good, at most `ms` into a later one. */
    freezeInWrite(writes, ms) {
      onWrite = () => {
        if (writes-- > 0) return;
        later(() => {
          if (openWrites === 0) return;
          console.log('frozen');
          for (;;);
        }, ms);
        // A write that was over by then is followed by one that is met sooner.
        ms /= 2;
      };
    },
    /** Ends the next render's worker, which tells nobody, and skips the wait for its deadline. */
    terminateInRender(ms) {
      onRender = (worker, expire) => {
        onRender = undefined;
        later(() => (worker.terminate(), expire()), ms);
      };
    },
  };
}

/** Harms one stored file, and gives its name. `pick` and `place` are from 0 up to 1. */
export async function harmFile({ folder, harm, pick, place }) {
  const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('famulus');
  const directory = await root.getDirectoryHandle(folder);
  const names = (await Array.fromAsync(directory.keys())).sort();
  // Start-up reads the journal from its last snapshot on, so harm to what is older proves nothing.
  const snapshot = names.findLastIndex((name) => name.endsWith('.snapshot'));
  const read = names.slice(Math.max(0, snapshot)).filter((name) => !name.endsWith('.crswap'));
  const name = read[Math.floor(pick * read.length)];
  if (harm === 'deleted') {
    await directory.removeEntry(name);
    return name;
  }
  const handle = await directory.getFileHandle(name);
  const bytes = new Uint8Array(await (await handle.getFile()).arrayBuffer());
  const at = Math.floor(place * bytes.length);
  if (harm === 'flipped') bytes[at] ^= 4;
  if (harm === 'zeroed') bytes.fill(0, at);
  const file = await handle.createWritable();
  await file.write(harm === 'cut' ? bytes.subarray(0, at) : bytes);
  await file.close();
  return name;
}
