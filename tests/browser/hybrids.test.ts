import { expect, test } from 'vitest';
import { computeMismatchRatio } from '../support/browser.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio({ resolution: 1 / 32 });
const SHALLOW = { scene: 'mandelbrot', maxIterations: 50 };

const getStepIds = async (studio) => (await studio.preset()).hybrid?.map(({ id }) => id);

async function openSection(page, name) {
  const header = page.getByRole('button', { name, exact: true });
  if ((await header.getAttribute('aria-expanded')) !== 'true') await header.click();
}

test('the panel adds, changes, reorders and removes a hybrid’s steps, each as one undo step', async () => {
  const studio = await loadPreset(SHALLOW);
  const { page } = studio;
  const getStep = (number) => page.getByRole('region', { name: `Step ${number}` });
  await page.getByRole('checkbox', { name: 'Hybrid' }).click();
  await openSection(page, 'Hybrid');
  expect(await getStepIds(studio)).toEqual(['mandelbrot', 'burning-ship']);

  await studio.click('Add a step');
  await getStep(3).getByRole('combobox').selectOption('custom');
  await getStep(3).getByRole('button', { name: 'Move up' }).click();
  await getStep(1).getByRole('button', { name: 'Remove' }).click();
  expect(await getStepIds(studio)).toEqual(['custom', 'burning-ship']);
  await page.keyboard.press('Control+z');
  expect(await getStepIds(studio)).toEqual(['mandelbrot', 'custom', 'burning-ship']);
});

test('a count that makes the cycle too long is rejected with the limit', async () => {
  const studio = await loadPreset({ ...SHALLOW, hybrid: [{ count: 2 }, { id: 'burning-ship' }] });
  const { page } = studio;
  await openSection(page, 'Hybrid');
  await page.getByRole('textbox', { name: 'Count', exact: true }).last().fill('63');
  await page.keyboard.press('Enter');
  await studio.waitForNotification('the limit is 64');
  expect((await studio.preset()).hybrid[1].count).toBe(1);
});

test('Try a colouring adds an orbit statistic, and removes it again', async () => {
  const studio = await loadPreset(SHALLOW);
  await studio.click('Try a colouring');
  const before = await studio.readCanvas();
  await studio.click('Triangle');
  await expect.poll(async () => (await studio.preset()).orbitStatistic?.kind).toBe('triangle');
  await expect.poll(async () => computeMismatchRatio(await studio.readCanvas(), before)).toBeGreaterThan(0.3);
  await studio.click('Bands');
  await expect.poll(async () => (await studio.preset()).orbitStatistic).toBeUndefined();
});
