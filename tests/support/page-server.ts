import { once } from 'node:events';
import { createServer } from 'node:http';
import { memoize } from 'es-toolkit';
import serveStatic from 'serve-static';
import { ISOLATION_HEADERS } from '../../src/platform/node/isolation-headers.ts';

/** The built site is served from a sub-path, which shows that it works under any. */
const ISOLATED_PATH = '/some/where/';
/** The same site without COOP and COEP, as a plain static host serves it. */
const PLAIN_PATH = '/plain/host/';

/** An empty document beside the site's. */
export const BLANK_PAGE = 'blank';
const BLANK_HTML = '<link rel="icon" href="data:,">';

/** Resolves to the origin. The server runs until the worker process ends. */
const startServer = memoize(async (directory) => {
  const site = serveStatic(directory);
  const server = createServer((request, response) => {
    const path = [ISOLATED_PATH, PLAIN_PATH].find((prefix) => request.url.startsWith(prefix));
    if (!path) return response.writeHead(404).end();
    if (path === ISOLATED_PATH) response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    if (request.url === path + BLANK_PAGE) return response.setHeader('Content-Type', 'text/html').end(BLANK_HTML);
    request.url = request.url.slice(path.length - 1);
    site(request, response, () => response.writeHead(404).end());
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  return `http://127.0.0.1:${server.address().port}`;
});

/** Serves a built page, and resolves to its URL. */
export const servePage = async (directory = 'dist/page', { isIsolated = true } = {}) =>
  (await startServer(directory)) + (isIsolated ? ISOLATED_PATH : PLAIN_PATH);

/** Runs in the page: on the first load, stores the `resolution` setting and a session with `preset`. */
export function seedStorage({ resolution, preset }) {
  if (location.protocol !== 'http:' || localStorage.getItem('fractal-studio.settings')) return;
  localStorage.setItem('fractal-studio.settings', JSON.stringify({ state: { resolution }, version: 0 }));
  if (preset) sessionStorage.setItem('fractal-studio.session', JSON.stringify({ preset }));
}
