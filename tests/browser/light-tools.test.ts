import { expect, test } from 'vitest';
import { VIEWPORT } from '../support/browser-profile.ts';
import { useSharedStudio } from '../support/shared-studio.ts';

const loadPreset = useSharedStudio();

/** The centre of the canvas shows the face of a cube at z = 1, from a distance of 4. */
const PRESET = {
  scene: 'mandelbox',
  formulas: [{ id: 'menger' }],
  iterations: 12,
  samples: 1,
  camera: { position: ['0.5', '0.5', '5'], quaternion: [0, 0, 0, 1] },
};
const CENTRE = [VIEWPORT.width / 2, VIEWPORT.height / 2];

async function openTool(label) {
  const studio = await loadPreset(PRESET);
  await studio.page.getByRole('button', { name: label }).click();
  return studio;
}

async function dragHandle({ page }, label, [x, y]) {
  await page.locator('.light-handle', { hasText: label }).hover();
  await page.mouse.down();
  await page.mouse.move(x, y, { steps: 3 });
  await page.mouse.up();
}

const pollLighting = (studio) => expect.poll(async () => (await studio.preset()).lighting);

test('a click places a lamp in front of the surface, a drag moves it, and undo reverts the drag', async () => {
  const studio = await openTool('Place and drag lights');
  await studio.page.mouse.click(...CENTRE);
  const position = [0.5, 0.5, 1.8].map((value) => expect.closeTo(value, 1));
  await pollLighting(studio).toMatchObject({ light3: { enabled: true, point: { position } } });
  await dragHandle(studio, 'Light 3', [CENTRE[0] - 60, CENTRE[1]]);
  expect((await studio.preset()).lighting.light3.point.position[0]).toBeLessThan(0.3);
  await studio.page.keyboard.press('Control+z');
  await pollLighting(studio).toMatchObject({ light3: { point: { position } } });
});

test('a lamp is placed at the clicked point, although the camera moves before the GPU has found it', async () => {
  const studio = await openTool('Place and drag lights');
  await studio.page.evaluate(() => {
    const { renderer } = globalThis.studio.getCanvasState().mounted;
    renderer.pickSurface = async (position) => {
      delete renderer.pickSurface;
      const result = await renderer.pickSurface(position);
      globalThis.studio.open({ ...result.preset, camera: { ...result.preset.camera, position: ['3', '0.5', '5'] } });
      return result;
    };
  });
  await studio.page.mouse.click(...CENTRE);
  const position = [0.5, 0.5, 1.8].map((value) => expect.closeTo(value, 1));
  await pollLighting(studio).toMatchObject({ light3: { point: { position } } });
});

test('dragging the sun to the centre makes it shine from the camera', async () => {
  const studio = await openTool('Place and drag lights');
  await dragHandle(studio, 'Sun', CENTRE);
  const { azimuth, elevation } = (await studio.preset()).lighting.sun;
  expect(Math.hypot(azimuth, elevation)).toBeLessThan(2);
});

test('a click with the focus tool focuses on the surface', async () => {
  const studio = await openTool('Click to focus');
  await studio.page.mouse.click(...CENTRE);
  await pollLighting(studio).toMatchObject({ depthOfField: { enabled: true, focus: expect.closeTo(4, 1) } });
});
