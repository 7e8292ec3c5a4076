// Regenerates the thumbnails of the gallery, the lighting presets and the formula browser with the built command and
// ImageMagick: node scripts/generate-thumbnails.ts [GALLERY_NAME | LIGHTING_NAME | FORMULA_ID]...
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { formulas3D } from '../src/formulas/3d/index.ts';
import { loadPreset } from '../src/camera/load-preset.ts';
import { createFormulaPreview, getThumbnailPath } from '../src/presets/mandelbox/formula-preview.ts';
import { applyLightingPreset, lightingPresetTitles } from '../src/presets/mandelbox/lighting-presets.ts';
import { STEP_TEMPLATE } from '../src/presets/mandelbox/shader-template.ts';
import type { PartialSlot } from '../src/presets/mandelbox/slots.ts';
import type { MandelboxPreset } from '../src/presets/preset.ts';
import { COMMAND_PATH } from './built-command.ts';
import { createTemporaryDirectory } from './temporary-directory.ts';

const GALLERY_DIRECTORY = 'public/gallery';
/** A 3D surface's detail depends on the preset's `image` size, which is larger than the thumbnail's `size`. */
const GALLERY_SIZES = { size: '448x252', image: { width: 1280, height: 720 } };
const FORMULA_SIZES = { size: '224x168', image: { width: 448, height: 336 } };
const LIGHTING_SIZES = { size: '192x192', image: { width: 192, height: 192 } };
const LIGHTING_VIEW = {
  version: 1,
  scene: 'mandelbox',
  formulas: [{ id: 'mandelbulb' }],
  iterations: 5,
  bailout: 16,
  marching: { stepSize: 0.5 },
  camera: { position: ['1.7', '1.25', '1.9'], quaternion: [-0.21108, 0.34767, 0.08064, 0.90998], fov: 50 },
};
const IMAGE_MAGICK = process.platform === 'win32' ? 'magick' : 'convert';

const runProgram = (program: string, ...args: string[]): void => void execFileSync(program, args, { stdio: 'inherit' });

function generateThumbnail(preset: object, { size, image }: typeof GALLERY_SIZES, outputPath: string): void {
  using directory = createTemporaryDirectory();
  const [presetPath, imagePath] = [join(directory.path, 'view.json'), join(directory.path, 'view.png')];
  writeFileSync(presetPath, JSON.stringify({ image, ...preset }));
  const options = ['--size', size, '--samples', '32', '--allow-code'];
  runProgram(process.execPath, COMMAND_PATH, 'render', presetPath, '-o', imagePath, ...options);
  runProgram(IMAGE_MAGICK, imagePath, '-strip', '-quality', '80', outputPath);
  console.log(outputPath);
}

const { positionals } = parseArgs({ allowPositionals: true });
const isSelected = (name: string): boolean => positionals.length === 0 || positionals.includes(name);

const presetFiles = readdirSync(GALLERY_DIRECTORY).filter((file) => file.endsWith('.json'));
for (const name of presetFiles.map((file) => basename(file, '.json')).filter(isSelected)) {
  const basePath = join(GALLERY_DIRECTORY, name);
  generateThumbnail(JSON.parse(readFileSync(`${basePath}.json`, 'utf8')), GALLERY_SIZES, `${basePath}.webp`);
}

for (const name of Object.keys(lightingPresetTitles).filter(isSelected)) {
  const basePath = join('public/lighting', name);
  const view = (await loadPreset(LIGHTING_VIEW)) as MandelboxPreset;
  const preset = applyLightingPreset(view, JSON.parse(readFileSync(`${basePath}.json`, 'utf8')));
  generateThumbnail(preset, LIGHTING_SIZES, `${basePath}.webp`);
}

const slots = [...Object.keys(formulas3D).map((id) => ({ id })), { id: 'wgsl', code: STEP_TEMPLATE, twist: 0.15 }];
for (const slot of slots.filter(({ id }) => isSelected(id)))
  generateThumbnail(
    await createFormulaPreview(slot as PartialSlot),
    FORMULA_SIZES,
    join('public', getThumbnailPath(slot.id)),
  );
