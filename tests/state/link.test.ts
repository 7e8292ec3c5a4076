import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { createPreset } from '../../src/presets/preset.ts';
import { MAX_DECOMPRESSED_LINK_BYTES, extractLink, readLink, writeLink } from '../../src/state/link.ts';

const createLink = (text) => `#preset=${deflateSync(text).toString('base64url')}`;

test('readLink returns the preset that writeLink encoded, except for a large texture', async () => {
  const createTexturedPreset = (length) =>
    createPreset('mandelbrot', {
      title: 'Ĉielo ☄',
      view: { re: `-0.5${'1234567'.repeat(700)}`, radius: '1e-4000' },
      look: { picture: { mapping: 'ring', source: `data:image/png;base64,iVBORw0KGgoA${'A'.repeat(length)}` } },
    });
  const small = await writeLink(createTexturedPreset(400));
  expect(small).toEqual({ fragment: expect.stringMatching(/^#preset=[\w-]+$/), isImageOmitted: false });
  expect(await readLink(small.fragment)).toEqual({ preset: createTexturedPreset(400), isImageOmitted: false });

  const large = await writeLink(createTexturedPreset(40_000));
  expect(large.isImageOmitted).toBe(true);
  expect(await readLink(large.fragment)).toMatchObject({
    preset: { view: createTexturedPreset(400).view, look: { picture: { source: 'fish' } } },
    isImageOmitted: true,
  });
});

test('writeLink omits a large environment image, and the view opens with the sky', async () => {
  const environment = { image: `data:image/vnd.radiance;base64,${'A'.repeat(40_000)}`, rotation: 30 };
  const { fragment } = await writeLink(createPreset('mandelbox', { pathTracing: { environment } }));
  expect(await readLink(fragment)).toMatchObject({
    preset: { pathTracing: { environment: { image: '', rotation: 30 } } },
    isImageOmitted: true,
  });
});

test('readLink accepts MAX_DECOMPRESSED_LINK_BYTES, and rejects one byte more', async () => {
  const createPaddedLink = (length) => createLink('{"version": 1, "scene": "mandelbox"}'.padEnd(length));
  expect((await readLink(createPaddedLink(MAX_DECOMPRESSED_LINK_BYTES))).preset.scene).toBe('mandelbox');
  await expect(readLink(createPaddedLink(MAX_DECOMPRESSED_LINK_BYTES + 1))).rejects.toThrow(
    'decompresses to more than 16 MB',
  );
});

test('writeLink rejects a preset that readLink would refuse as too large', async () => {
  const keyframes = Array.from({ length: 10_000 }, (_, time) => ({ time, view: { re: `0.${'1'.repeat(2000)}` } }));
  const preset = { ...createPreset('mandelbrot'), animation: { fps: 30, ease: 1, keyframes } };
  await expect(writeLink(preset)).rejects.toThrow('A link holds at most 16 MB');
});

test('readLink rejects a link that is truncated at any length', async () => {
  const link = createLink('{"version": 1, "scene": "mandelbrot"}');
  for (let length = '#preset='.length; length < link.length; length++) {
    await expect(readLink(link.slice(0, length))).rejects.toThrow('truncated or damaged');
  }
});

test('extractLink finds a link that is quoted, wrapped or surrounded by text', async () => {
  const { fragment } = await writeLink(createPreset('mandelbrot'));
  const link = `http://127.0.0.1:5417/${fragment}`;
  const wrapped = link.replaceAll(/.{70}/g, '$&\r\n');
  for (const text of [
    `<${link}>`,
    `Look at this: ${link}.`,
    `[url=${link}]Nice[/url]`,
    `${link}\nThanks`,
    `${wrapped}\r\n\r\nThanks`,
    `> ${wrapped}\r\nWhat a place`.replaceAll('\n', '\n> '),
  ]) {
    expect(extractLink(text)).toBe(fragment);
  }
  expect(extractLink(JSON.stringify({ title: link }))).toBeUndefined();
});
