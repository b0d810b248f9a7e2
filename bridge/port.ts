import { once } from 'node:events';
import { connect } from 'node:net';

/** `localhost` may mean either. */
export const loopbackAddresses = ['127.0.0.1', '::1'];

const acceptWithinMs = 500;

/**
 * Whether a program takes connections to this port of localhost. Binding does not always tell: macOS
 * and Windows let us bind loopback beside a program on every address, and take its callers away.
 */
export async function isListenedOn(port: number): Promise<boolean> {
  const accepts = async (host: string) => {
    const socket = connect({ host, port });
    try {
      await once(socket, 'connect', { signal: AbortSignal.timeout(acceptWithinMs) });
      return true;
    } catch {
      return false;
    } finally {
      socket.on('error', () => null).destroy();
    }
  };
  return (await Promise.all(loopbackAddresses.map(accepts))).includes(true);
}
