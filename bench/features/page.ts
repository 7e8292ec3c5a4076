// Puppeteer drives these, because Playwright cannot drive a released Firefox.
import { launch, type Browser, type Page } from 'puppeteer-core';
import { startServer } from '../../scripts/built-command.ts';
import { launchFirefox } from '../../scripts/launch-firefox.ts';
import { createTemporaryDirectory } from '../../scripts/temporary-directory.ts';
import { CHROMIUM_OPTIONS, HARDWARE_FLAGS, isCanvasFinished, isCanvasMounted, VIEWPORT } from '../open-page.ts';
import type { Task } from './tasks.ts';

type TaskRunner = () => Promise<unknown>;
type ResultWaiter = (page: Page) => Promise<unknown>;

const GRID_TILE_COUNT = 12;
const POLLING = { polling: 20 };

const BROWSER_LAUNCHERS = {
  chromium: (downloadPath: string): Promise<Browser> =>
    launch({
      ...CHROMIUM_OPTIONS,
      // As in Playwright, since the sandbox does not start in most containers.
      args: [...HARDWARE_FLAGS, '--no-sandbox'],
      defaultViewport: VIEWPORT,
      downloadBehavior: { policy: 'allow', downloadPath },
      protocolTimeout: 0,
    }),
  firefox: (downloadPath: string): Promise<Browser> => launchFirefox(process.env.FIREFOX!, downloadPath, VIEWPORT),
};

const getSelector = (role: string, name: string): string => `::-p-aria([name="${name}"][role="${role}"])`;
const clickButton = (page: Page, name: string): Promise<void> => page.locator(getSelector('button', name)).click();

/** Returns the seconds from the click that starts `task` to its result, in a new page that shows its preset. */
export async function measureInPage(
  task: Task,
  browserName: keyof typeof BROWSER_LAUNCHERS,
): Promise<number | undefined> {
  if (task.kind === 'variations' && task.count !== GRID_TILE_COUNT) return undefined;
  using directory = createTemporaryDirectory();
  await using server = await startServer();
  await using browser = await BROWSER_LAUNCHERS[browserName](directory.path);
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  await page.goto(server.url);
  await page.waitForFunction(isCanvasMounted, POLLING);
  // A software GPU takes minutes to fill the canvas.
  if (await page.evaluate(() => studio.getCanvasState().adapter?.isSoftware))
    await selectOption(page, 'Resolution', 'An eighth');
  await page.evaluate((preset) => studio.open(preset), task.preset);
  await page.waitForFunction(isCanvasFinished, POLLING);
  const runTask = await prepareTask(page, task);
  const startTime = performance.now();
  await runTask();
  return (performance.now() - startTime) / 1000;
}

/** `option` is a value or a label. */
async function selectOption(page: Page, name: string, option: string): Promise<void> {
  const field = await page.locator(getSelector('combobox', name)).waitHandle();
  const value = await field.evaluate(
    (select, key) =>
      [...(select as HTMLSelectElement).options].find(({ value, label }) => [value, label].includes(key))!.value,
    option,
  );
  await field.select(value);
}

/** Sets the task's options, and returns the function that runs it. */
async function prepareTask(page: Page, task: Task): Promise<TaskRunner> {
  if (task.kind === 'variations') return prepareClick(page, 'Mutate', waitForGrid);
  await clickButton(page, 'Export');
  if (task.kind === 'mesh') {
    await clickButton(page, 'Mesh…');
    await page.locator(getSelector('checkbox', 'Resolution')).click();
    await page.locator(getSelector('textbox', 'Resolution')).fill(String(task.resolution));
    await page.keyboard.press('Enter');
    await page.waitForSelector('figure[aria-busy=false]');
    return prepareClick(page, 'Save mesh', waitForFile);
  }
  const isImage = task.kind === 'image';
  await clickButton(page, isImage ? 'Image…' : 'Video…');
  await selectOption(page, 'Format', isImage ? task.format : 'png');
  return prepareClick(page, isImage ? 'Save image' : 'Save frames', waitForFile);
}

/** Finds the button first, since that can take longer than a small task. */
async function prepareClick(page: Page, buttonName: string, waitForResult: ResultWaiter): Promise<TaskRunner> {
  const button = await page.locator(getSelector('button', buttonName)).waitHandle();
  return () => button.click().then(() => waitForResult(page));
}

const waitForFile: ResultWaiter = (page) =>
  page.waitForFunction(
    () => [...document.querySelectorAll('.notification')].some(({ textContent }) => textContent.startsWith('Saved')),
    POLLING,
  );

const waitForGrid: ResultWaiter = (page) =>
  page.waitForFunction(
    (count) => document.querySelectorAll('.candidate-grid [aria-disabled=false]').length === count,
    POLLING,
    GRID_TILE_COUNT,
  );
