import { MAX_FILE_BYTES } from '../../src/formats/format.ts';
import { MAX_FILE_IMAGE_SIZE as MAX_MANDELBULB3D_SIDE } from '../../src/formats/mandelbulb3d/layout.ts';
import { MAX_FRAME_SIZE } from '../../src/output/video/animation-job.ts';
import { MAX_DECIMAL_DIGITS } from '../../src/parameters/decimal.ts';
import { MAX_DURATION_SECONDS, MAX_KEYFRAMES } from '../../src/presets/animation.ts';
import { MAX_IMAGE_SIZE } from '../../src/presets/image.ts';
import { MAX_CODE_LENGTH } from '../../src/presets/mandelbox/distance-function.ts';
import { MAX_SLOTS, MAX_3D_ITERATIONS } from '../../src/presets/mandelbox/shape.ts';
import { MAX_CHUNK_STEPS } from '../../src/perturbation/reference-layout.ts';
import { SUMMARY_POINTS } from '../../src/renderers/mandelbrot/page-layout.ts';
import { MAX_ITERATIONS } from '../../src/presets/mandelbrot/fields.ts';
import { MAX_TEXTURE_CHARACTERS, MAX_TEXTURE_SIZE } from '../../src/presets/mandelbrot/texture-source.ts';
import { MIN_RADIUS } from '../../src/presets/mandelbrot/view.ts';
import { MAX_PALETTE_STOPS } from '../../src/presets/palette.ts';
import { MAX_MAP_CHARACTERS, MAX_MAP_SIZE } from '../../src/presets/mandelbox/maps.ts';
import { MAX_LIBRARY_BYTES } from '../../src/state/library-file.ts';
import { MAX_DECOMPRESSED_LINK_BYTES } from '../../src/state/link.ts';
import { formatTable } from './markdown.ts';

const formatCount = (value: number): string => value.toLocaleString('en');
const formatMegabytes = (bytes: number): string => `${bytes / 2 ** 20} MB`;

export const createLimitsSection = (): string[] => [
  '## Limits',
  'Input that exceeds a limit is rejected with an error that names the limit.',
  formatTable(
    ['Quantity', 'Limit'],
    [
      ['A file or pasted text', `${formatMegabytes(MAX_FILE_BYTES)}. The pixels of a PNG or an \`.m3i\` do not count`],
      ['A library file', formatMegabytes(MAX_LIBRARY_BYTES)],
      ['A link, unpacked', formatMegabytes(MAX_DECOMPRESSED_LINK_BYTES)],
      [
        'A decimal',
        `${formatCount(MAX_DECIMAL_DIGITS)} digits, and an exponent within ±${formatCount(MAX_DECIMAL_DIGITS)}`,
      ],
      ['Depth in 2D', `A radius of ${MIN_RADIUS}`],
      ['Iterations in 2D', formatCount(MAX_ITERATIONS)],
      [
        'The reference orbits of a 2D hybrid with n phases',
        `About ${formatCount(SUMMARY_POINTS * MAX_CHUNK_STEPS)} / n² iterations`,
      ],
      ['Iterations in 3D', formatCount(MAX_3D_ITERATIONS)],
      ['Formula slots', formatCount(MAX_SLOTS)],
      ['An image', `${formatCount(MAX_IMAGE_SIZE)} pixels per side`],
      ['A frame of an animation', `${formatCount(MAX_FRAME_SIZE)} pixels per side`],
      ['An export for Mandelbulb3D', `${formatCount(MAX_MANDELBULB3D_SIDE)} pixels per side`],
      ['An animation', `${formatCount(MAX_KEYFRAMES)} keyframes, and ${MAX_DURATION_SECONDS / 3600} hours`],
      ['A palette', `${formatCount(MAX_PALETTE_STOPS)} stops`],
      [
        'A user’s texture',
        `${formatCount(MAX_TEXTURE_SIZE)} pixels per side, and ${formatCount(MAX_TEXTURE_CHARACTERS)} characters`,
      ],
      [
        'An image map',
        `${formatCount(MAX_MAP_SIZE)} pixels per side, and ${formatCount(MAX_MAP_CHARACTERS)} characters`,
      ],
      ['A distance function or WGSL step', `${formatCount(MAX_CODE_LENGTH)} characters`],
    ],
  ),
];
