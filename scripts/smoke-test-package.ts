// Installs the package outside the checkout, then runs its server, its command and the examples.
// The optional argument is a package specifier, such as a git URL. The default is the tarball of `npm pack`.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { decode } from 'fast-png';
import { chromium } from 'playwright-core';
import { preview } from 'vite';
import { findChromium } from '../src/platform/node/chromium.ts';
import { startServer } from './built-command.ts';
import { SOFTWARE_WEBGPU_FLAGS } from './chromium-flags.ts';
import { createTemporaryDirectory } from './temporary-directory.ts';

const EXAMPLE_TIMEOUT_MILLISECONDS = 120_000;

const runShellCommand = (command: string, cwd: string): void => void execSync(command, { cwd, stdio: 'inherit' });

function packTarball(directory: string): string {
  runShellCommand(`npm pack --loglevel warn --pack-destination "${directory}"`, '.');
  return join(directory, readdirSync(directory)[0]!);
}

async function testServer(directory: string): Promise<void> {
  await using server = await startServer(join(directory, 'node_modules/fractal-studio/dist/cli/main.js'));
  const scriptUrl = /<script[^>]* src="(.*?)"/.exec(await (await fetch(server.url)).text())?.[1];
  assert(scriptUrl, 'index.html has no script element');
  const { status, headers } = await fetch(new URL(scriptUrl, server.url));
  assert.equal(status, 200);
  assert.match(headers.get('content-type') ?? '', /^text\/javascript\b/);
}

function testRender(directory: string): void {
  writeFileSync(join(directory, 'view.json'), JSON.stringify({ version: 1, scene: 'mandelbrot' }));
  runShellCommand('npx --no fractal-studio render view.json -o view.png --size 64x36 --samples 1', directory);
  const { width, height, data } = decode(readFileSync(join(directory, 'view.png')));
  assert.deepEqual([width, height], [64, 36]);
  assert(new Set(data).size > 50, 'view.png has at most 50 distinct channel values');
}

/** The directory has none of the optional peers. */
function testNodeExample(directory: string): void {
  cpSync('examples/node-script/index.js', join(directory, 'example.mjs'));
  runShellCommand('node example.mjs', directory);
  assert.equal(decode(readFileSync(join(directory, 'sponge.png'))).width, 160);
  const stl = readFileSync(join(directory, 'sponge.stl'));
  assert(stl.length > 10_000 && stl.length === 84 + 50 * stl.readUint32LE(80), 'sponge.stl is incomplete');
}

async function testViteExample(specifier: string): Promise<void> {
  using directory = createTemporaryDirectory();
  cpSync('examples/vite-app', directory.path, { recursive: true });
  runShellCommand(`npm install "${specifier}" && npm run build -- --logLevel error`, directory.path);
  await using resources = new AsyncDisposableStack();
  const server = await preview({ root: directory.path, configFile: false, preview: { host: '127.0.0.1', port: 0 } });
  resources.defer(() => server.close());
  const browser = resources.use(await chromium.launch({ executablePath: findChromium(), args: SOFTWARE_WEBGPU_FLAGS }));
  const page = await browser.newPage({ viewport: { width: 160, height: 90 } });
  const errors: string[] = [];
  page.on('pageerror', ({ message }) => errors.push(message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.goto(server.resolvedUrls!.local[0]!);
  const deadline = Date.now() + EXAMPLE_TIMEOUT_MILLISECONDS;
  const countLevels = async (x: number, y: number): Promise<number> =>
    new Set(decode(await page.screenshot({ clip: { x, y, width: 20, height: 20 }, timeout: 0 })).data).size;
  // The 2D fractal is detailed at the side and black at the centre, which the 3D one covers.
  while (Math.min(await countLevels(25, 15), await countLevels(70, 35)) < 50)
    assert(errors.length === 0 && Date.now() < deadline, `the example did not draw both fractals: ${errors}`);
  assert.deepEqual(errors, []);
}

using directory = createTemporaryDirectory();
const [specifier = packTarball(directory.path)] = parseArgs({ allowPositionals: true }).positionals;
writeFileSync(join(directory.path, 'package.json'), '{}');
runShellCommand(`npm install "${specifier}"`, directory.path);
await testServer(directory.path);
testRender(directory.path);
testNodeExample(directory.path);
await testViteExample(specifier);
console.log('The installed package serves the page, renders an image and runs the examples.');
