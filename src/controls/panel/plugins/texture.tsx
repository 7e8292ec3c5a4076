import { createPlugin } from 'leva/plugin';
import { ImagePlus } from 'lucide-react';
import type { ReactNode } from 'react';
import { InputError } from '../../../parameters/input-error.ts';
import { isBuiltInTexture, BUILT_IN_TEXTURES } from '../../../presets/mandelbrot/texture-source.ts';
import { getScenePreset, setParameter } from '../../../state/store.ts';
import { Button } from '../../ui/Button.tsx';
import { pickFile } from '../../../platform/browser/files.ts';
import { normalizeInput, sanitizeValue, useParameterInput } from './parameter-plugin.ts';

/** A tile is rarely larger on screen, and every preset embeds the texture. */
const MAX_TEXTURE_SIZE = 1024;

async function convertToPngDataUrl(file: File): Promise<string> {
  const bitmap = await createImageBitmap(file).catch((cause) => {
    throw new InputError(`${file.name} is not an image that this browser can read.`, { cause });
  });
  const scale = Math.min(1, MAX_TEXTURE_SIZE / Math.max(bitmap.width, bitmap.height));
  const [width, height] = [Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale)];
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  Object.assign(canvas.getContext('2d')!, { imageSmoothingQuality: 'high' }).drawImage(bitmap, 0, 0, width, height);
  bitmap.close();
  return canvas.toDataURL('image/png');
}

/** Also sets `mapping`, in the same undo step, so that the texture is visible. */
function selectLayerTexture(source: string): void {
  const { picture } = getScenePreset('mandelbrot').look;
  const currentMapping = picture.mapping === 'none' ? 'square-tiling' : picture.mapping;
  setParameter(['look', 'picture'], {
    ...picture,
    source,
    mapping: isBuiltInTexture(source) ? BUILT_IN_TEXTURES[source] : currentMapping,
  });
}

async function selectTextureFile(selectTexture: (source: string) => void): Promise<void> {
  const file = await pickFile('image/*');
  if (file) selectTexture(await convertToPngDataUrl(file));
}

function TextureInput(): ReactNode {
  const { node, value, disabled } = useParameterInput<string>();
  const selectTexture = (source: string): unknown =>
    node.path[0] === 'look' ? selectLayerTexture(source) : setParameter(node.path, source);
  return (
    <div className="row choices texture-sources" role="group" aria-label={node.label}>
      {Object.keys(BUILT_IN_TEXTURES).map((name) => (
        <Button key={name} label={name} isOn={value === name} disabled={disabled} onClick={() => selectTexture(name)} />
      ))}
      {!isBuiltInTexture(value) && <img src={value} alt="Your image" />}
      <Button
        label="Use your own image"
        icon={ImagePlus}
        variant="icon"
        disabled={disabled}
        onClick={() => selectTextureFile(selectTexture)}
      />
    </div>
  );
}

export const texturePlugin = createPlugin({
  component: TextureInput,
  normalize: normalizeInput,
  sanitize: sanitizeValue,
});
