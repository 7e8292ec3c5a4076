import { readFileSync, writeFileSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CpuProber } from '../../src/camera/cpu-prober.ts';
import { exportPreset, importPreset } from '../../src/formats/files.ts';
import { createDirectory, selectDirectoryFiles } from '../../src/formats/mandelbulb3d/directory.ts';
import { slotsStruct } from '../../src/formats/mandelbulb3d/layout.ts';
import { loadFormulasById } from '../../src/formulas/3d/registry.ts';
import { openMandelbulb3dDirectory } from '../../src/platform/node/mandelbulb3d-directory.ts';
import { removeSlot } from '../../src/presets/mandelbox/slots.ts';
import { createPreset } from '../../src/presets/preset.ts';
import { createWorkspace } from '../support/command.ts';
import {
  createFileSlot,
  createMandelbulb3dFile,
  createSourceFile,
  FIXTURE_DIRECTORY,
  getFormulaPath,
} from './formula-files.ts';

await loadFormulasById(['m3f']);

const directory = await openMandelbulb3dDirectory(FIXTURE_DIRECTORY);
const hybridFile = createMandelbulb3dFile([['testBOX', -1.5, 0.25], ['Menger3'], ['TestShift', 0.125]]);
const listNames = ({ formulas }) => formulas.map(({ id, name }) => name ?? id);
const encodeText = (text) => new TextEncoder().encode(text);

test('a preset takes each formula file from the directory, whatever its case, and appends missing options', async () => {
  const { preset } = await importPreset(hybridFile, '', { directory });
  expect(preset.formulas[0]).toEqual(createFileSlot('TestBox', { count: 1, option1: -1.5, option2: 0.25, option3: 1 }));
  expect(listNames(preset)).toEqual(['TestBox', 'menger', 'TestShift']);
});

test('an unedited preset with formula files is exported byte for byte', async () => {
  const { preset } = await importPreset(hybridFile, '', { directory });
  const { bytes, warnings } = await exportPreset(preset, 'out.m3p');
  expect(bytes).toEqual(hybridFile);
  expect(warnings).toContain('Mandelbulb3D needs these files in M3Formulas: TestBox.m3f, TestShift.m3f.');
});

test('an export has an edited option with the types of the file, and lacks a removed slot', async () => {
  const { preset } = await importPreset(hybridFile, '', { directory });
  const edited = removeSlot(
    { ...preset, formulas: preset.formulas.with(0, { ...preset.formulas[0], option3: 0.75 }) },
    2,
  );
  const [box, , removed] = slotsStruct.get((await exportPreset(edited, 'out.m3p')).bytes);
  expect([box.name, box.types.slice(0, 3), box.options.slice(0, 3), removed.count]).toEqual([
    'TestBox',
    [0, 7, 0],
    [-1.5, 0.25, 0.75],
    0,
  ]);
});

test('an export lacks a removed slot if nothing else was edited', async () => {
  const { preset } = await importPreset(hybridFile, '', { directory });
  const { bytes } = await exportPreset(removeSlot(preset, 2), 'out.m3p');
  expect(listNames((await importPreset(bytes, '', { directory })).preset)).toEqual(['TestBox', 'menger']);
});

test('an export refuses a formula name that Mandelbulb3D cannot store', async () => {
  const preset = createPreset('mandelbox', { formulas: [createFileSlot('TestBox', { name: 'x'.repeat(32) })] });
  await expect(exportPreset(preset, 'out.m3p')).rejects.toThrow('at most 31 ASCII characters');
});

test('the error names the absent formulas, and the cause of a failed translation', async () => {
  const brokenDirectory = createDirectory(['TestBox.m3f'], async () => encodeText('[OPTIONS]'));
  await expect(importPreset(hybridFile, '', { directory: brokenDirectory })).rejects.toMatchObject({
    absentNames: ['TestShift'],
    reasons: ['the formula "TestBox" cannot be translated: its .Version must be from 2 to 9'],
  });
});

test.for([
  [['TestBox', 'Menger3', 'TestShift'], ['menger']],
  [['_Translate', 'TestBox'], ['amazing-box']],
])('omitsMissingFormulas opens %j as %j, with the camera and the lights', async ([names, expected]) => {
  const file = createMandelbulb3dFile(names.map((name) => [name]));
  const { preset, warnings } = await importPreset(file, '', { omitsMissingFormulas: true });
  const { camera, lighting } = (await importPreset(file, '', { directory })).preset;
  expect(preset).toMatchObject({ camera, lighting });
  expect(listNames(preset)).toEqual(expected);
  expect(warnings.join()).toContain('these formulas are omitted: TestBox');
});

test.for([
  ['TestBall', ['TestBall']],
  ['TestShift', ['TestShift', 'mandelbox']],
])('the file %s.m3f opens with the slots %j', async ([name, expected]) => {
  expect(listNames((await importPreset(readFileSync(getFormulaPath(name)), `${name}.m3f`)).preset)).toEqual(expected);
});

test.for([
  ['CRLF and a byte-order mark', (text) => encodeText(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['a quotation in a forum post', (text) => `Try this:\n${text.replaceAll(/^(?=[^])/gm, '> ')}`],
  ['a code tag', (text) => `[code]${text}`],
])('a formula file with %s has the same code', async ([, encode]) => {
  const { code } = createFileSlot('TestBall');
  expect((await importPreset(encode(code))).preset.formulas[0].code).toBe(code);
});

test('selectDirectoryFiles prefers M3Formulas, and takes images only from M3Maps', () => {
  const paths = ['old/A.m3f', 'm3formulas/a.M3F', 'M3Formulas/._a.m3f', 'M3Maps/10.JPG', 'M3Maps/a.png', 'old/11.png'];
  const files = paths.map((path) => ({ path, parentName: path.split('/')[0], name: path.split('/')[1] }));
  expect(selectDirectoryFiles(files).map(({ path }) => path)).toEqual([
    'm3formulas/a.M3F',
    'M3Maps/10.JPG',
    'M3Maps/a.png',
  ]);
});

test.for([
  [7, '7.png'],
  [1, '1 marble.jpg'],
  [2, undefined],
  ['SKY.bmp', 'sky.bmp'],
])('readMap(%j) reads %j', async ([source, expected]) => {
  const fileNames = ['12.png', '1 marble.jpg', '2.m3f', '7 old.png', '7.png', 'sky.bmp'];
  expect(await createDirectory(fileNames, async (name) => name).readMap(source)).toBe(expected);
});

test('the command converts with --mb3d-directory, and renders the result without it', async () => {
  const { resolvePath, run } = createWorkspace({});
  writeFileSync(resolvePath('in.m3p'), hybridFile);
  expect((await run('convert in.m3p -o out.json')).stderr).toMatch(
    /lacks: testBOX, TestShift; pass .* --mb3d-directory/,
  );
  expect((await run('convert in.m3p -o out.json --mb3d-directory .')).stderr).toContain('has no M3Formulas directory');
  expect(await run(`convert in.m3p -o out.json --mb3d-directory ${FIXTURE_DIRECTORY}`)).toMatchObject({ status: 0 });
  expect(await run('render out.json -o out.png --size 16x9')).toMatchObject({ status: 0 });
  expect(listNames((await importPreset(readFileSync(resolvePath('out.png')))).preset)).toEqual([
    'TestBox',
    'menger',
    'TestShift',
  ]);
});

test('of parameters and a formula file in one text, the first opens', async () => {
  const { preset } = await importPreset(createMandelbulb3dFile([['Menger3']]));
  const texts = [
    new TextDecoder().decode((await exportPreset(preset, 'out.txt')).bytes),
    createFileSlot('TestBall').code,
  ];
  expect(listNames((await importPreset(texts.join('\n'))).preset)).toEqual(['menger']);
  expect(listNames((await importPreset(texts.toReversed().join('\n'))).preset)).toEqual(['Formula']);
});

test('the framing of a formula file ends at the work limit, with the best view so far', async () => {
  const castProbe = vi.spyOn(CpuProber.prototype, 'castProbe');
  onTestFinished(() => castProbe.mockRestore());
  // The distance is small everywhere, so each ray takes hundreds of steps.
  const code = createSourceFile('PIteration3D^.Rout := 0.01 * Sqrt(x * x + y * y + z * z) + 0.05;');
  const { warnings } = await importPreset(code.replace('[SOURCE]', '.DEoption = 20\n[SOURCE]'));
  expect(castProbe.mock.contexts[0].isExhausted).toBe(true);
  expect(warnings).toEqual([]);
});
