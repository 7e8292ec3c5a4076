import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { importFile, importPreset } from '../../src/formats/files.ts';
import { expectProperty } from '../support/random.ts';

const RE = '-0.743643887037158704752191506114774';
const IM = '0.131825904205311970493132056385139';
const CENTRE = `Re = ${RE}\nIm = ${IM}\n`;
const readPreset = async (text) => (await importFile(text)).preset;

test.each([
  `Re = ${RE}\nIm = ${IM}\nZoom = 1e10`,
  `Real: ${RE}\nImag: ${IM}\nMagnification: 1E+10`,
  `Real part: ${RE}\nImaginary part: +${IM}i\nZoom factor: 1e10`,
  `x = ${RE} y = ${IM} r = 2e-10`,
  `r=${RE}, i=${IM}, zoom=1e10`,
  `Re: ${RE} Im: ${IM} Mag: 1e10`,
  `re ${RE} im ${IM} zoom 1e10`,
  `Re(c) = ${RE}, Im(c) = ${IM}, diameter = 4e-10`,
  `centerX=${RE}&centerY=${IM}&zoom=1e10`,
  `Center X: ${RE}\nCenter Y: ${IM}\nRadius: 0.0000000002`,
  `Re\t${RE}\nIm\t${IM}\nZoom\t1e10`,
  `Re\n${RE}\nIm\n${IM}\nZoom\n1e10`,
  `Real:\n${RE}\n\nImaginary:\n${IM}\n\nZoom:\n1e10`,
  `* **Re:** \`${RE}\`\n* **Im:** \`${IM}\`\n* **Zoom:** 1e10`,
  `| Re | ${RE} |\n| Im | ${IM} |\n| Zoom | 1e10 |`,
  `1. Re = ${RE}\n2. Im = ${IM}\n3. Zoom = 1e10`,
  `double cr = ${RE};\ndouble ci = ${IM};\ndouble zoom = 1e10;`,
  `${RE} + ${IM}i, zoom 1e10`,
  `${RE}+${IM}j @ 1e10`,
  `c = ${RE} + i${IM}; radius 2e-10`,
  `c = ${RE} + ${IM}*I at a magnification of 1e10.`,
  `${RE}\n+ ${IM} i\n1e10x zoom`,
  `(${RE}, ${IM}), r = 2e-10`,
  `${RE},${IM},1e10`,
  `${RE} ${IM} 2e-10`,
  `${RE}\n${IM}\n1e10`,
  `Centre: [${RE}; ${IM}] Zoom: x1e10`,
  `(x, y) = (${RE}, ${IM}), zoom 1e10`,
  `re,im,zoom\n${RE},${IM},1e10`,
  `| Zoom | X | Y |\n|---|---|---|\n| 1e10 | ${RE} | ${IM} |`,
  `{"re": ${RE}, "im": ${IM}, "zoom": 1e10}`,
  `${CENTRE}Zoom: ~1e10`,
  `${CENTRE}Zoom: e10`,
  `Deep zoom coordinates: ${RE}, ${IM}\nRadius: 2e-10`,
  `Re/Im: ${RE}/${IM} Zoom: 1e10`,
  `Posted on 2021-03-04 at 12:30, 1920x1080\nI found it at ${RE} + ${IM}i with a zoom of 1e10!`,
  `${CENTRE}Zoom = 1e10`.replace('-', '−'),
  `${CENTRE}Zoom = 1e10`.replace('-', '– '),
  `${CENTRE}Zoom = 1e10`.replaceAll('.', ','),
  `${CENTRE}Zoom = 1e10`.replaceAll(/\d{3}(?=\d)/g, '$& '),
  `${CENTRE}Zoom = 1e10`.replaceAll(/\d{5}(?=\d)/g, '$&\u2009'),
  `${CENTRE}Zoom = 1e10`.replaceAll(/\d{3}(?=\d)/g, '$&,'),
  `${CENTRE}Zoom = 1e10`.replaceAll(/\d{28}/g, '$&\n'),
  `${CENTRE}Zoom = 1e10`.replaceAll(/\d{10}/g, '$& '),
  `${RE} + ${IM}i zoom 1e10`.replaceAll(/\d{20}/g, '$&\n'),
])('importFile reads the centre and radius of %j', async (text) => {
  expect((await readPreset(text)).view).toMatchObject({ re: RE, im: IM, radius: '2e-10', mirror: false });
});

test.each([
  ['2^33', 2 ** 33],
  ['2**33', 2 ** 33],
  ['1.5 x 10^10', 1.5e10],
  ['1.5×10¹⁰', 1.5e10],
  ['1.5*10^(10)', 1.5e10],
  ['1.5 \\times 10^{10}', 1.5e10],
  ['1,5e10', 1.5e10],
  ['10^10.5', 10 ** 10.5],
  ['3 * 2^20', 3 * 2 ** 20],
  ['15,000,000,000x', 1.5e10],
  ['15.000.000.000', 1.5e10],
  ['15 000 000 000', 1.5e10],
  ["15'000'000'000", 1.5e10],
  ['1,234.5', 1234.5],
  ['1.234,5', 1234.5],
  ['1,500', 1500],
  ['1.500', 1.5],
  ['15 billion', 1.5e10],
])('importFile reads the zoom %s', async (zoom, expected) => {
  expect((Number((await readPreset(`${CENTRE}Zoom = ${zoom}`)).view.radius) * expected) / 2).toBeCloseTo(1, 12);
});

test('a zoom beyond the range of f64 keeps its exponent', async () => {
  expect((await readPreset(`${CENTRE}Zoom = 4 x 10^1000`)).view.radius).toBe('5e-1001');
});

test.each([
  'Iterations: 1,000,000',
  'max_iter = 1e6',
  'Max iterations 1.000.000',
  '1M iterations',
  'maxIter: 1 000 000',
])('importFile reads the limit in %j', async (line) => {
  expect((await readPreset(`${CENTRE}Zoom = 1e10\n${line}`)).maxIterations).toBe(1e6);
});

test.each([
  ['-0.75 - 0.1i', '-0.75', '-0.1'],
  ['-0.75 + -0.1i', '-0.75', '-0.1'],
  ['-.75 −\n.1i', '-0.75', '-0.1'],
  ['-0.75 -0.1', '-0.75', '-0.1'],
  ['(-1, 0)', '-1', '0'],
  ['0,0.75', '0', '0.75'],
  ['-0,75; 1,125', '-0.75', '1.125'],
  ['-1.985, 1.35e-5', '-1.985', '1.35e-5'],
])('importFile reads the point %j', async (text, re, im) => {
  expect((await readPreset(text)).view).toMatchObject({ re, im });
});

test('line breaks and number notation do not change the result for Kalles Fraktaler’s keys', async () => {
  const createText = (zoom, iterations) => `Re: ${RE}\nIm: ${IM}\nZoom: ${zoom}\nIterations: ${iterations}`;
  expect(await importFile(createText('1e10', '5').replaceAll('\n', ' '))).toEqual(
    await importFile(createText('1e10', '5')),
  );
  expect(await importFile(createText('10^10', '1,000,000'))).toEqual(await importFile(createText('1e10', '1000000')));
});

test.each([
  ['x = -0.75; y = 0.1; zoom = 2,000', '0.001'],
  ['x = -0.75; y = 0.1; zoom = 2.000', '1'],
  ['x = -0,75; y = 0,1; zoom = 2,000', '1'],
  ['x = -0,75; y = 0,1; zoom = 2.000', '0.001'],
])('importFile takes the decimal separator of the zoom in %j from the coordinates', async (text, expectedRadius) => {
  expect((await readPreset(text)).view.radius).toBe(expectedRadius);
});

test.each([
  ['Julia set, c = -0.8 + 0.156i', { julia: { re: '-0.8', im: '0.156' }, view: { re: '0', im: '0' } }],
  ['Seed: -0.8, 0.156\nCentre: 0.1, 0.2', { julia: { re: '-0.8', im: '0.156' }, view: { re: '0.1', im: '0.2' } }],
  [`Burning Ship\n${CENTRE}`, { formula: { id: 'burning-ship', power: 2 } }],
  [
    `${CENTRE}Power = 3, rotation = 30°, escape radius = 100`,
    { formula: { power: 3 }, view: { rotation: 30 }, escapeRadius: 100 },
  ],
])('importFile reads the other settings in %j', async (text, expected) => {
  expect(await readPreset(text)).toMatchObject(expected);
});

test.each([
  ['', 'no zoom or radius'],
  ['Size: 2e-10', '"Size 2e-10" is taken as the radius'],
  ['Scale: 1e10', '"Scale 1e10" is taken as the zoom'],
  ['Zoom: 5\nDepth: 2000', '"Depth 2000" is taken as the iteration limit'],
  ['Width: 1e-5', 'width of a 16:9 image'],
  ['Zoom = 1,500', 'is read as 1500'],
  ['Zoom = 5\nRadius = 1e-3', '"Zoom 5" is ignored'],
  ['Zoom = 5\nPeriod = 34\n\n2021', 'ignored: "Period 34", "2021"'],
])('importFile reports its interpretation of %j', async (lines, expected) => {
  expect((await importFile(CENTRE + lines)).warnings).toEqual([expect.stringContaining(expected)]);
});

test.each([
  ['Re = -0.75\nZoom = 5', 'no imaginary part'],
  ['Re = -0.7.5\nIm = 0.1', 'Re: expected a number, but found "-0.7.5"'],
  [`${CENTRE}Zoom = 1e`, 'Zoom: expected a number'],
  [`${CENTRE}Zoom = 1/3`, 'Zoom: expected a number'],
  [`${CENTRE}Zoom = 0`, 'Zoom: expected a number above 0'],
  [`${CENTRE}Zoom = 2^99999999`, 'too large'],
  [`${CENTRE}Zoom = 5\nZoom = 6`, 'Zoom: expected one value, but found "5" and "6"'],
  ['We met 2 or 3 times in 2021, for 1.5 hours.', 'has no coordinates'],
])('importFile rejects %j with "%s"', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});

test('several locations in one text are listed, each with its own settings', async () => {
  const text = 'x = -0.75, y = 0.1, zoom = 4\n\n500 iterations\n-1.75 + 0i, zoom 20';
  expect((await importFile(text)).entries.map(({ view }) => view.preset)).toMatchObject([
    { view: { re: '-0.75', radius: '0.5' }, maxIterations: 'auto' },
    { view: { re: '-1.75', radius: '0.1' }, maxIterations: 500 },
  ]);
  expect((await importPreset(text)).warnings).toEqual([expect.stringContaining('entry 1 of 2')]);
});

test('every combination of labels, separators and order keeps all digits', async () => {
  const coordinate = fc
    .tuple(fc.constantFrom('-1', '-0', '0', '1'), fc.stringMatching(/^\d{1,80}$/))
    .map((parts) => parts.join('.'));
  const property = fc.property(
    fc.record({
      re: coordinate,
      im: coordinate,
      labels: fc.constantFrom(['Re', 'Im'], ['real', 'imag'], ['X', 'Y'], ['Real part', 'Imaginary part']),
      assignment: fc.constantFrom(': ', '=', ' = ', ' ', '\t', ':\n'),
      separator: fc.constantFrom('\n', ', ', ' ', '; ', '\n\n', ' | '),
      order: fc.shuffledSubarray([0, 1, 2, 3], { minLength: 4 }),
    }),
    async ({ re, im, labels, assignment, separator, order }) => {
      const pairs = [
        [labels[0], re],
        [labels[1], im],
        ['Magnification', '4e7'],
        ['Iterations', '12,345'],
      ];
      const text = order.map((index) => pairs[index].join(assignment)).join(separator);
      expect(await readPreset(text)).toMatchObject({ view: { re, im, radius: '5e-8' }, maxIterations: 12_345 });
    },
  );
  await expectProperty(property, 400);
});

test.for([
  ['commas', 're,im,zoom,iterations\n-0.75,0.1,1000000,20000'],
  ['a title above its labels', 'Spirals,,,\n,,,\nre,im,zoom,iterations\n-0.75,0.1,1000000,20000'],
  ['a line that names the delimiter', 'sep=;\nre;im;zoom;iterations\n-0,75;0,1;1000000;20000'],
  ['delimiters between quotes', 're,im,zoom,iterations\n-0.75,0.1,"1,000,000","20,000"'],
  ['an empty first cell', ',re,im,zoom,iterations\n,-0.75,0.1,1000000,20000'],
  ['no label above its row names', '\tre\tim\tzoom\titerations\nA\t-0.75\t0.1\t1000000\t20000'],
  ['a quote between quotes', 'name,re,im,zoom,iterations\n"the ""big"", deep one",-0.75,0.1,1000000,20000'],
  ['Markdown', '| re | im | zoom | iterations |\n|---|---|---|---|\n| -0.75 | 0.1 | 1e6 | 20000 |'],
  ['a negative number in parentheses', 're\tim\tzoom\titerations\n(0.75)\t0.1\t1000000\t20000'],
  ['aligned columns', 'Name        re     im   Max iterations  zoom\nThe spiral  -0.75  0.1  20000           1e6'],
  ['single spaces', '# x y iterations zoom\n-0.75 0.1 20000 1e6'],
  ['colons after its labels', 'Real:\tImag:\tIterations:\tZoom:\n-0.75\t0.1\t20000\t1e6'],
  ['a number in a label', 're,im,iterations,zoom,note 1\n-0.75,0.1,20000,1e6,spiral'],
  ['numbers in a name and a note', 'name,re,im,zoom,iterations,note\nZoom 2,-0.75,0.1,1e6,20000,like power 3'],
  ['a cell of two lines', 'note,re,im,zoom,iterations\n"deep,\nslow",-0.75,0.1,1e6,20000'],
  ['Excel’s text formulas', 're,im,zoom,iterations\n="-0.75",="0.1",1e6,20000'],
  ['a trailing minus sign', 're\tim\tzoom\titerations\n0.75-\t0.1\t1000000\t20000'],
])('importPreset reads a table with %s', async ([, text]) => {
  const { preset, warnings } = await importPreset(text);
  expect(preset).toMatchObject({ view: { re: '-0.75', im: '0.1', radius: '2e-6' }, maxIterations: 20_000 });
  expect(warnings).toEqual([]);
});

test.for(['( 7.5E-01 )', '7.5E-01-'])('importPreset reads the cell %s as negative', async (cell) => {
  expect(Number((await importPreset(`re\tim\n${cell}\t0.1`)).preset.view.re)).toBe(-0.75);
});

test('importPreset names the cell of a table that has no number', async () => {
  await expect(importPreset('re,im\nn/a,0.1\n0.25,0.5')).rejects.toThrow(
    '"re" in row 1: expected a number, but found "n/a"',
  );
});

test.for([
  ['row numbers without a label', 're\tim\n1\t-0.75\t0.1', 3],
  ['decimal commas', 're,im\n-0,75,0,1', 4],
])('importPreset rejects a table whose columns are shifted by %s', async ([, text, cellCount]) => {
  await expect(importPreset(text)).rejects.toThrow(`row 1: expected 2 cells, one per label, but found ${cellCount}`);
});

test.for([
  ['a missing first cell', 'name,re,im,radius\n0.25,0.01,0.002', 'row 1: expected 4 cells, one per label, but found 3'],
  ['a zoom without a centre', 're,im,zoom\n-0.75,0.1,\n#REF!,#REF!,200', '"re" in row 2: expected a number'],
  ['a logarithm', 're,im,log10 zoom\n-0.75,0.1,12', 'the column "log10 zoom" is scaled'],
  [
    'two captions for a setting that it omits',
    'Zoom: 10\nre,im\n-0.75,0.1\nZoom: 20\nre,im\n0.25,0.01',
    'Zoom: expected one value, but found "10" and "20"',
  ],
  ['too many rows', `re,im\n${'0,0\n'.repeat(5001)}`, 'more than 10000 numbers'],
])('importPreset rejects a table with %s', async ([, text, cause]) => {
  await expect(importPreset(text)).rejects.toThrow(cause);
});

test.for([
  [
    'the labels nearest above it',
    're,im,zoom\n-0.75,0.1,4\n\nim,re,radius\n0.01,0.25,4',
    [{ view: { re: '-0.75', radius: '0.5' } }, { view: { re: '0.25', radius: '4' } }],
  ],
  [
    'the labels above a subheading',
    'name|re|im|zoom\nSpiral|-0.75|0.1|4\nAnother location|||\nCusp|0.25|0.01|8',
    [{ view: { radius: '0.5' } }, { view: { re: '0.25', radius: '0.25' } }],
  ],
  [
    'its own formula',
    'formula,re,im\nMandelbrot,-0.75,0.1\nBurning Ship,-1.75,-0.03',
    [{ formula: { id: 'mandelbrot' } }, { formula: { id: 'burning-ship' } }],
  ],
  [
    'its own Julia constant',
    'Julia re,Julia im,re,im\n-0.8,0.156,0,0\n-0.4,0.6,0.3,0',
    [{ julia: { re: '-0.8' } }, { julia: { re: '-0.4' }, view: { re: '0.3' } }],
  ],
  [
    'the settings that only the caption gives',
    'Tricorn, 500 iterations\nre|im|iterations\n-0.75|0.1|20\n0.25|0.01|\n(2 rows)',
    [{ maxIterations: 20 }, { formula: { id: 'tricorn' }, maxIterations: 500 }],
  ],
  [
    'its own zoom in place of the caption’s radius',
    'Radius: 0.1\nre|im|zoom\n-0.75|0.1|4\n0.25|0.01|',
    [{ view: { radius: '0.5' } }, { view: { radius: '0.1' } }],
  ],
])('each row of a table has %s', async ([, text, expected]) => {
  expect((await importFile(text)).entries.map(({ view }) => view.preset)).toMatchObject(expected);
});

test('a row of a table is named after its first text', async () => {
  const { entries } = await importFile('id,name,re,im\n1,Spiral 2,-0.75,0.1\n2,,0.25,0.01');
  expect(entries.map(({ name }) => name)).toEqual(['Spiral 2', 'Location 2']);
});

test('importPreset does not take prose that names both parts for the labels of a table', async () => {
  const { preset } = await importPreset('A spiral.\nHere are x, y and the zoom\nx = -0.75\ny = 0.1');
  expect(preset.view).toMatchObject({ re: '-0.75', im: '0.1' });
});

test.for([
  'xmin = -0.75, xmax = -0.74, ymin = 0.12, ymax = 0.14',
  'x_min: -0.75\nx_max: -0.74\ny_min: 0.12\ny_max: 0.14\nwidth: 800\nheight: 600',
  'const double minRe = -0.75; const double maxRe = -0.74;\nconst double minIm = 0.12; const double maxIm = 0.14;',
  'Real minimum: -0.75\nImaginary maximum: 0.14\nReal maximum: -0.74\nImaginary minimum: 0.12',
  'xmin, xmax, ymin, ymax = -0.75, -0.74, 0.12, 0.14',
  'xmin, xmax = -0.75, -0.74\nymin, ymax = 0.14, 0.12',
  '(xmin, ymin) = (-0.75, 0.12), (xmax, ymax) = (-0.74, 0.14)',
  'name,xmin,xmax,ymin,ymax\nValley,-0.75,-0.74,0.12,0.14',
  'X min\tX max\tY min\tY max\n-0,75\t-0,74\t0,12\t0,14',
  'Centre\tZoom\n-0.745 + 0.13i\t200',
  'name,location,radius\nValley,"(-0.745, 0.13)",0.01',
  'x = -0.745, y = 0.13, radius = 0.01, xmin = -0.76',
])('%j gives a centre and a radius', async (text) => {
  const { preset } = await importPreset(text);
  expect(preset.view).toMatchObject({ re: '-0.745', im: '0.13', radius: '0.01' });
});

test('a wide rectangle keeps every digit, and fills the width of a 16:9 image', async () => {
  const digits = `-0.${'7'.repeat(40)}`;
  const { preset } = await importPreset(`xmin=${digits}32 xmax=${digits}00 ymin=0 ymax=1e-42`);
  expect(preset.view).toMatchObject({ re: `${digits}16`, im: '5e-43', radius: '9e-42' });
});

test.for(['zoom 4', 'radius 4', 'width 4'])('importPreset warns that a rectangle overrides %s', async (size) => {
  const { preset, warnings } = await importPreset(`xmin=-2 xmax=1 ymin=-1 ymax=1, ${size}`);
  expect([preset.view.radius, warnings]).toEqual(['1', [`These numbers are ignored: "${size}".`]]);
});

test('each rectangle of a text is a location', async () => {
  const { entries } = await importFile('xmin=0 xmax=1 ymin=0 ymax=1\nxmin=-1 xmax=0 ymin=0 ymax=1');
  expect(entries.map(({ view }) => view.preset.view.re)).toEqual(['0.5', '-0.5']);
});

test.for([
  ['xmin = -0.75, xmax = -0.74, ymin = 0.12', 'has no ymax with it'],
  ['xmin = 1, xmax = 1, ymin = 0, ymax = 0', 'its edges are one point'],
])('importPreset rejects the rectangle %j', async ([text, cause]) => {
  await expect(importPreset(text)).rejects.toThrow(cause);
});
