import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath } from 'node:url';
import serveStatic from 'serve-static';
import { ISOLATION_HEADERS } from './isolation-headers.ts';

const LOOPBACK = '127.0.0.1';

export const getServerUrl = (port: number): string => `http://${LOOPBACK}:${port}/`;

/** Serves the built page on the loopback interface, and resolves to its URL. A `port` of 0 selects a free port. */
export async function startPageServer(port: number): Promise<string> {
  // The path is relative to the bundle in dist/cli.
  const pageDirectory = fileURLToPath(new URL(/* @vite-ignore */ '../page', import.meta.url));
  const server = createServer(createFileHandler(pageDirectory)).listen(port, LOOPBACK);
  await once(server, 'listening');
  return getServerUrl((server.address() as AddressInfo).port);
}

function createFileHandler(rootDirectory: string): RequestListener {
  const serveFile = serveStatic(rootDirectory, { redirect: false });
  return (request, response) => {
    function sendError(status: number): void {
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { 'Content-Length': 0 }).end();
    }

    response.setHeaders(new Map(Object.entries(ISOLATION_HEADERS)));
    try {
      serveFile(request, response, (error) => sendError(error?.status ?? 404));
    } catch {
      // serve-static throws on a request target that is not a URL.
      sendError(400);
    }
  };
}
