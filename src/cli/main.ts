#!/usr/bin/env node
// Each command loads its own code, so that `--help` and `convert` never wait for three or the GPU.
import './check-node-version.js';
import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { parseBounds, parseList, parseNumber, parseShard, parseSize, createIntegerParser } from './arguments.ts';
import { BAD_INPUT_STATUS, sanitiseMessage, reportError } from './errors.ts';
import { STUDIO_PORT } from './port.ts';

// A named import would fail on an old Node, before the version check.
process.getBuiltinModule('node:module').enableCompileCache();

const EXAMPLES = `
INPUT is anything that the studio opens: a preset, one of its PNGs, or another program's file.

Examples:
  fractal-studio
  fractal-studio render view.json -o view.png --size 3840x2160 --samples 16
  fractal-studio animate view.json -o zoom.mp4 --zoom 60 --fps 60
  fractal-studio animate animation.json -o frames --shard 2/8
  fractal-studio mesh box.json -o box.stl --millimetres 80 --largest-piece
  fractal-studio mutate box.json -o variations --count 24 --seed 1 --sheet variations.png
  fractal-studio convert view.json -o view.m3p
  fractal-studio convert view.json --palette colours.map -o recoloured.json
  fractal-studio bench view.json`;

const program = new Command('fractal-studio')
  .description('Serves the studio on this computer, or renders and converts its files.')
  .version(version)
  .enablePositionalOptions()
  .configureOutput({ outputError: (text) => console.error(sanitiseMessage(text.replace(/^error/, 'fractal-studio'))) })
  .exitOverride(({ exitCode }) => process.exit(exitCode && BAD_INPUT_STATUS))
  .addHelpText('after', EXAMPLES)
  .helpCommand(true)
  .option(
    '--port <N>',
    'the port to serve on; the browser keeps saved work by port',
    createIntegerParser(0, 65_535),
    STUDIO_PORT,
  )
  .option('--no-open', 'do not open a browser')
  .action(async (options) => {
    const [unknownCommand] = program.args;
    if (unknownCommand) program.error(`error: unknown command '${unknownCommand}'; --help lists them`);
    await (await import('./serve.ts')).serveStudio(options);
  });

const sizeOption = new Option('--size <WxH>', "in pixels (default: the preset's image size, or 1920x1080)").argParser(
  parseSize,
);
const entryOption = new Option(
  '--entry <NAME|N>',
  'of a file with several views or palettes (default: the first that opens)',
);
const paletteOption = new Option(
  '--palette <FILE>',
  'use the palette of this file: a .map, .gpl, .ggr, .ugr, .kfp, or a view',
);
const environmentOption = new Option(
  '--environment <FILE>',
  'path-trace a 3D view in the light of this .hdr or .exr image',
);
const directoryOption = new Option(
  '--mb3d-directory <DIR>',
  "Mandelbulb3D's directory, which holds M3Formulas and M3Maps",
);
const fpsOption = new Option('--fps <N>', "frames per second (default: the preset's, or 30)").argParser(parseNumber);

/** The function in `gpu-commands.ts` that runs each command. */
const GPU_COMMANDS = {
  render: 'runRender',
  animate: 'runAnimate',
  mesh: 'runMesh',
  mutate: 'runMutate',
  bench: 'runBench',
} as const;

function addGpuCommand(name: keyof typeof GPU_COMMANDS, description: string): Command {
  return program
    .command(`${name} <INPUT>`)
    .description(description)
    .addOption(entryOption)
    .addOption(paletteOption)
    .addOption(directoryOption)
    .option('--adapter <NAME>', 'the GPU whose name contains this')
    .option('--allow-code', "run a preset's own distance function")
    .action(async (input: string, flags: object) =>
      (await import('./gpu-commands.ts'))[GPU_COMMANDS[name]](input, flags as never),
    );
}

function addImageCommand(name: keyof typeof GPU_COMMANDS, description: string): Command {
  return addGpuCommand(name, description)
    .addOption(sizeOption)
    .addOption(environmentOption)
    .option('--engine <NAME>', 'in 2D: auto, exact or exact-float');
}

function addPixelCommand(name: keyof typeof GPU_COMMANDS, description: string): Command {
  return addImageCommand(name, description)
    .option('--samples <N>', "samples per pixel (default: the preset's)", parseNumber)
    .option('--depth <8|16>', 'bits per channel in a PNG (default: 8)', parseNumber)
    .option('--transparent', 'in 3D: a transparent background')
    .option('--depth-map', 'in 3D: the distance from the camera as a 16-bit grey PNG, in place of the colour');
}

addPixelCommand('render', 'render an image; an interrupted run resumes')
  .requiredOption('-o, --output <FILE>', 'a .png, .bmp or .exr')
  .option('--dpi <N>', 'the print resolution that the file is tagged with (default: 300)', parseNumber)
  .option('--raw <DIR>', 'also write per-pixel data to this directory, as NumPy arrays');

addPixelCommand('animate', "render a preset's animation; an interrupted run resumes")
  .requiredOption(
    '-o, --output <DIR|FILE>',
    'a directory for numbered images, or (with ffmpeg) a .mp4, .webm, .mkv or .mov',
  )
  .option('--format <png|exr>', 'the file type of the images in a directory (default: png)')
  .option('--zoom <SECONDS>', "in place of the preset's keyframes, zoom from home to its view", parseNumber)
  .addOption(fpsOption)
  .option('--shard <I/N>', 'only the Ith of N equal ranges of frames', parseShard)
  .option('--frame-by-frame', 'render each frame of a 2D zoom independently, which is slower');

addGpuCommand('mesh', "write a 3D preset's shape as a closed mesh")
  .requiredOption('-o, --output <FILE>', 'a .stl, .ply or .glb')
  .option('--resolution <N>', 'cells along the longest side (default: up to 256)', parseNumber)
  .option('--bounds <X0,Y0,Z0,X1,Y1,Z1>', 'the box to mesh (default: the whole shape)', parseBounds)
  .option('--millimetres <N>', "the longest side of the mesh (default: the preset's units)", parseNumber)
  .option('--min-thickness <N>', "thicken the shape by this much, in the mesh's units", parseNumber)
  .option('--keep-cavities', 'do not fill closed hollows')
  .option('--largest-piece', 'remove the pieces that are not attached')
  .option('--max-triangles <N>', 'simplify the mesh to at most this many triangles', parseNumber);

addGpuCommand('mutate', 'write variations of a preset, each the best of many')
  .requiredOption('-o, --output <DIR>', 'the directory for the presets')
  .option('--count <N>', 'the number of presets (default: 12)', parseNumber)
  .option('--seed <N>', 'repeats a result on the same kind of GPU (default: random)', parseNumber)
  .option('--strength <N>', 'how much changes: above 0, up to 1 (default: 0.5)', parseNumber)
  .option(
    '--change <LIST>',
    'any of parameters, formulas, julia, palette, colouring, lighting (default: all)',
    parseList,
  )
  .option('--lock <LIST>', 'the numbers of the slots that must not change', (text) => parseList(text).map(parseNumber))
  .option('--mandelbulb3d', 'only what Mandelbulb3D can open')
  .option('--sheet <FILE>', 'also write a contact sheet, as a .png');

program
  .command('convert <INPUT>')
  .description('write a view in another format, and list what did not carry over')
  .requiredOption('-o, --output <FILE>', 'its extension selects the format: .json, .m3p, .txt, .kfr or .f3.toml')
  .addOption(sizeOption)
  .addOption(entryOption)
  .addOption(paletteOption)
  .addOption(environmentOption)
  .addOption(directoryOption)
  .option('--full-detail', "for Mandelbulb3D: a single Mandelbox's limit fractal, not its surface as on screen")
  .option('--lighting-from <M3P>', 'for Mandelbulb3D: take the lighting of this file')
  .action(async (input, options) => (await import('./convert.ts')).convertFile(input, options));

addImageCommand('bench', 'time one cold frame, and print a line of JSON')
  .option('--zoom <SECONDS>', 'time a frame of a 2D zoom from home instead, beside a cold one', parseNumber)
  .addOption(
    new Option('--change <WHAT>', 'time a change of a finished 2D frame instead')
      .choices(['look', 'pan'])
      .conflicts('zoom'),
  )
  .addOption(fpsOption);

// Set last, or the commands would inherit it.
program.allowExcessArguments();
program.parseAsync().catch(reportError);
