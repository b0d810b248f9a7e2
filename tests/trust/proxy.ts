import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';

/** A TCP proxy on loopback, between a tab and its bridge, that can be cut at any byte. */
export async function openProxy(bridgePort: number) {
  const sockets = new Set<Socket>();
  const cut = () => sockets.forEach((socket) => socket.destroy());
  let bytesLeft = Infinity;

  function carry(from: Socket, to: Socket): void {
    sockets.add(from.setNoDelay());
    from.on('error', () => undefined);
    from.on('close', () => (sockets.delete(from), to.destroy()));
    from.on('data', (bytes) => {
      to.write(bytes.subarray(0, bytesLeft));
      if ((bytesLeft -= bytes.length) >= 0) return;
      bytesLeft = Infinity;
      cut();
    });
  }

  const server = createServer((tab) => {
    const bridge = connect(bridgePort, '127.0.0.1');
    carry(tab, bridge);
    carry(bridge, tab);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `ws://127.0.0.1:${(server.address() as AddressInfo).port}/ws`,
    /** Lets so many more bytes through, in either direction, and then drops the connection. */
    cutAfter: (bytes: number) => void (bytesLeft = bytes),
    close: () => (cut(), once(server.close(), 'close')),
  };
}
