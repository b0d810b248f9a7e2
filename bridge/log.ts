import { reword } from '../shared/contract/rewording';

let debugging = false;

/** Everything but a command's result goes to stderr, since stdout may carry MCP. */
export const log = {
  info(text: string): void {
    process.stderr.write(`famulus: ${reword(text, 'terminal')}\n`);
  },
  debug(text: string): void {
    if (debugging) log.info(text);
  },
  enableDebug(): void {
    debugging = true;
  },
};
