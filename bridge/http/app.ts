import type { ServerResponse } from 'node:http';
import sirv from 'sirv';
import { Failure } from '../../shared/contract/errors';
import { isLoopback } from '../../shared/contract/protocol';
import { appFolder } from '../about';
import { requireMethod, sendFailure } from './respond';

// `dev` looks at the disk for each request, so a rebuilt app is served without a restart.
const serveFile = sirv(appFolder, {
  dev: true,
  etag: true,
  setHeaders(response, path) {
    // The name of an asset holds a hash of its content.
    if (path.startsWith('/assets/'))
      response.setHeader('Cache-Control', 'max-age=31536000, immutable');
  },
});

/** Answers with one of the app's files. */
export function serveApp(response: ServerResponse, url: URL): void {
  requireMethod(response, 'GET', 'HEAD');
  // Each origin has a store of its own, and the work is in that of localhost.
  if (isLoopback(url.hostname) && url.hostname !== 'localhost') {
    url.hostname = 'localhost';
    response.writeHead(307, { Location: url.href }).end();
    return;
  }
  // sirv mistakes some ranges, and the app asks for none.
  delete response.req.headers.range;
  serveFile(response.req, response, () => {
    const hint = 'The app is at /; from a checkout, `npm run build` makes it.';
    sendFailure(response, new Failure('not_found', 'There is no such file.', hint));
  });
}
