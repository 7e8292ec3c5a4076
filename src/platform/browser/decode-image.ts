import type { DecodedImage } from '../../renderers/host.ts';

export async function decodeImage(png: Uint8Array): Promise<DecodedImage> {
  const bitmap = await createImageBitmap(new Blob([png as Uint8Array<ArrayBuffer>]), { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext('2d')!;
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return { width, height, rgba: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}
