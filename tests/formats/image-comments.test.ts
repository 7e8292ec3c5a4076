import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importFile, readBlobBytes } from '../../src/formats/files.ts';
import { MAX_FILE_BYTES } from '../../src/formats/format.ts';
import { encodeExrHeader } from '../../src/formats/image/exr.ts';
import { writeChunk } from '../../src/formats/image/png-chunks.ts';
import { PNG_SIGNATURE } from '../../src/formats/image/signatures.ts';
import { createJpegWithComment, createPngWithComment, SAMPLE_TEXTS } from './samples.ts';

const createTextChunk = (type, header, content) =>
  writeChunk(type, Buffer.concat([Buffer.from(header), Buffer.from(content)]));

test.each(['kfr', 'f3'])('importFile reads a %s text from each kind of image comment', async (format) => {
  const text = SAMPLE_TEXTS[format];
  const images = [
    createJpegWithComment(text),
    encodeExrHeader({ width: 1, height: 1 }, {}, { [format === 'f3' ? 'Fraktaler3' : 'KallesFraktaler2+']: text }),
    createPngWithComment(createTextChunk('tEXt', 'Comment\0', text)),
    createPngWithComment(createTextChunk('zTXt', 'comment\0\0', deflateSync(text))),
    createPngWithComment(createTextChunk('iTXt', 'COMMENT\0\x01\0en\0Kommentar\0', deflateSync(text))),
  ];
  for (const image of images) expect(await importFile(image)).toEqual(await importFile(text));
});

test('readBlobBytes finds a comment after more than MAX_FILE_BYTES of pixel data', async () => {
  const pixelChunks = Array(40).fill(writeChunk('IDAT', new Uint8Array(2 ** 20)));
  const png = new Blob([PNG_SIGNATURE, ...pixelChunks, createTextChunk('tEXt', 'Comment\0', SAMPLE_TEXTS.kfr)]);
  expect(await importFile(await readBlobBytes(png))).toEqual(await importFile(SAMPLE_TEXTS.kfr));
});

test.each([
  ['JPEG holds no preset or location', createJpegWithComment('CREATOR: gd-jpeg v1.0, x = 0.5, y = 0.5')],
  ['cut short', createJpegWithComment(SAMPLE_TEXTS.kfr).subarray(0, 150)],
  ['holds no preset', createPngWithComment(createTextChunk('tEXt', 'Comment\0', 'Created with GIMP'))],
  ['cannot be decompressed', createPngWithComment(createTextChunk('zTXt', 'Comment\0\0', 'not zlib'))],
  [
    'exceeds 32 MB',
    createPngWithComment(createTextChunk('zTXt', 'Comment\0\0', deflateSync(Buffer.alloc(MAX_FILE_BYTES + 1)))),
  ],
])('importFile rejects an image with "%s"', async (cause, image) => {
  await expect(importFile(image)).rejects.toThrow(cause);
});
