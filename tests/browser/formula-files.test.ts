import { expect, test } from 'vitest';
import { createMandelbulb3dFile, FIXTURE_DIRECTORY, getFormulaPath } from '../m3f/formula-files.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });
const HOME_VIEW = { scene: 'mandelbrot' };

const presetFile = {
  name: 'ball.m3p',
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(createMandelbulb3dFile([['testball', 1.5]])),
};

async function pickFiles({ page, click }, buttonLabel, files) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), click(buttonLabel)]);
  await chooser.setFiles(files);
}

async function dropPaths({ page }, files) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 100,
      y: 300,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

/** The page is closed after the test, since it remembers the formula files that it is given. */
async function openIncompletePreset() {
  const studio = await loadPreset(HOME_VIEW, { closeAfterTest: true });
  await pickFiles(studio, 'Open', presetFile);
  await studio.page.getByText('testball.m3f is missing').waitFor();
  return studio;
}

async function expectOpenedSlot(studio, slot) {
  await studio.waitForNotification('Opened ball.m3p');
  expect((await studio.preset()).formulas).toMatchObject([slot]);
}

test('an option of an opened formula file is an input, whose label stays text', async () => {
  const studio = await loadPreset(HOME_VIEW);
  await dropPaths(studio, [getFormulaPath('TestShift')]);
  const input = studio.page.getByRole('textbox', { name: '<b>Shift</b>' });
  await input.fill('0.5');
  await input.press('Enter');
  await expect.poll(async () => (await studio.preset()).formulas[0].option1).toBe(0.5);
});

test('the chosen directory completes a preset, and is remembered after a reload', async () => {
  const studio = await openIncompletePreset();
  await pickFiles(studio, 'Choose the directory…', FIXTURE_DIRECTORY);
  await expectOpenedSlot(studio, { name: 'TestBall', option1: 1.5 });
  await studio.page.reload();
  await pickFiles(studio, 'Open', presetFile);
  await expectOpenedSlot(studio, { name: 'TestBall' });
});

test.for([
  ['directory', FIXTURE_DIRECTORY],
  ['formula file', getFormulaPath('TestBall')],
])('a dropped %s completes a preset', async ([, path]) => {
  const studio = await openIncompletePreset();
  await dropPaths(studio, [path]);
  await expectOpenedSlot(studio, { name: 'TestBall', option1: 1.5 });
});

test('a preset opens without its missing formula on request', async () => {
  const studio = await openIncompletePreset();
  await studio.click('Open without them');
  await expectOpenedSlot(studio, { id: 'amazing-box' });
});
