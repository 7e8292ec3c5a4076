import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { createWorkspace } from '../support/command.ts';

const INDEX_HTML = readFileSync('dist/page/index.html');

async function startServer() {
  const { start, run } = createWorkspace({});
  const [startupMessage] = await once(start('--port 0 --no-open').stdout, 'data');
  const [, port] = /http:\/\/127\.0\.0\.1:(\d+)\//.exec(startupMessage);

  async function sendRequest(options = {}) {
    const [response] = await once(request({ host: '127.0.0.1', port, agent: false, ...options }).end(), 'response');
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  }

  return { port, run, sendRequest };
}

test('the server sends the built page, cross-origin isolated', async () => {
  const { sendRequest } = await startServer();
  expect(await sendRequest()).toMatchObject({
    status: 200,
    body: INDEX_HTML,
    headers: { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' },
  });
});

test('the server sends no file from outside the page directory', async () => {
  const { sendRequest } = await startServer();
  for (const path of ['/../cli/main.js', '/%2e%2e/cli/main.js', '/view.json']) {
    expect((await sendRequest({ path })).status, path).toBe(404);
  }
});

test('the server sends a byte range', async () => {
  const { sendRequest } = await startServer();
  const response = await sendRequest({ headers: { range: 'bytes=2-5' } });
  expect(response).toMatchObject({ status: 206, body: INDEX_HTML.subarray(2, 6) });
});

test('the server answers each invalid request, and keeps running', async () => {
  const { sendRequest } = await startServer();
  for (const [options, expectedStatus] of [
    [{ headers: { range: 'bytes=5-2' } }, 416],
    [{ headers: { range: 'bytes=99999999999999999999-' } }, 416],
    [{ headers: { range: 'bytes=-0' } }, 416],
    [{ headers: { range: 'lines' } }, 200],
    [{ headers: { 'if-match': '"other"' } }, 412],
    [{ path: '/%' }, 404],
    [{ path: '/%00' }, 404],
    [{ path: `/${'a'.repeat(5000)}` }, 404],
    [{ path: '/index.html/a' }, 404],
    [{ path: '/assets' }, 404],
    [{ path: 'http://[' }, 400],
    [{ method: 'POST' }, 404],
  ]) {
    expect((await sendRequest(options)).status, JSON.stringify(options).slice(0, 80)).toBe(expectedStatus);
  }
  expect((await sendRequest()).status).toBe(200);
});

test('the server reports a port that is in use', async () => {
  const { port, run } = await startServer();
  expect(await run(`--port ${port} --no-open`)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`port ${port} is taken`),
  });
});
