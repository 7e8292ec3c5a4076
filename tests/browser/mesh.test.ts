import { expect, test } from 'vitest';
import { openStudio } from '../support/browser.ts';
import { measureMesh, parseMesh } from '../support/mesh-oracle.ts';

test('dragging a face of the bounds cuts the saved mesh there', async () => {
  const { page, click, download } = await openStudio({
    scene: 'mandelbox',
    formulas: [{ id: 'menger' }],
    iterations: 10,
    shading: 'headlight',
  });
  await click('Export');
  await click('Mesh…');
  const preview = page.getByRole('figure', { name: 'Mesh preview' });
  const readTop = async () => Number(await page.getByLabel('Y max').inputValue());
  const initialTop = await readTop();
  await page.getByRole('checkbox', { name: 'Resolution' }).check();
  await page.getByRole('textbox', { name: 'Resolution' }).fill('24');
  await page.keyboard.press('Enter');

  // The top handle is above the centre of the preview. A drag that misses it only orbits.
  const { x, y, width, height } = await preview.boundingBox();
  await expect
    .poll(async () => {
      await page.mouse.move(x + width / 2, y + height * 0.235);
      await page.mouse.down();
      await page.mouse.move(x + width / 2, y + height / 2);
      await page.mouse.up();
      return readTop();
    })
    .toBeLessThan(initialTop / 10);

  const top = await readTop();
  // The bounds outlive the dialog.
  for (const label of ['Close', 'Export', 'Mesh…']) await click(label);
  const { name, bytes } = await download(() => click('Save mesh'));
  const { box, faultyEdgeCount } = measureMesh(parseMesh('stl', bytes));
  expect([name, faultyEdgeCount, box.max.y]).toEqual([expect.stringMatching(/\.stl$/), 0, expect.closeTo(top, 3)]);
});
