import open from 'open';
import { InputError } from '../parameters/input-error.ts';
import { getServerUrl, startPageServer } from '../platform/node/page-server.ts';

interface ServeOptions {
  port: number;
  open: boolean;
}

export async function serveStudio({ port, open: opensBrowser }: ServeOptions): Promise<void> {
  const url = await startPageServer(port).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EADDRINUSE') throw error;
    throw new InputError(
      `port ${port} is taken: the studio may be running at ${getServerUrl(port)} already. --port picks another, which has its own saved work`,
    );
  });
  console.log(`Fractal Studio is at ${url} (Ctrl+C stops it)`);
  // If no browser opens, the user can follow the printed URL.
  if (opensBrowser) await open(url).catch(() => {});
}
