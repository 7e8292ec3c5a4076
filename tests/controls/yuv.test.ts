import { expect, test } from 'vitest';
import { convertToI420 } from '../../src/controls/output/video/yuv.ts';

test('convertToI420 gives the BT.709 values of the 100% colour bars', () => {
  const [white, black, red, green, blue] = [
    [255, 255, 255],
    [0, 0, 0],
    [255, 0, 0],
    [0, 255, 0],
    [0, 0, 255],
  ];
  const rows = [
    [red, red, green, green],
    [red, red, green, green],
    [blue, blue, white, black],
    [blue, blue, black, black],
  ];
  const rgba = Uint8Array.from(rows.flat().flatMap((colour) => [...colour, 255]));
  const luma = [63, 63, 173, 173, 63, 63, 173, 173, 32, 32, 235, 16, 32, 32, 16, 16];
  const [cb, cr] = [
    [102, 42, 240, 128],
    [240, 26, 118, 128],
  ];
  expect([...convertToI420({ width: 4, height: 4, depth: 8, rgba }, 'bt709')]).toEqual([...luma, ...cb, ...cr]);
});
