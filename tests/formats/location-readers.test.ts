import { describe, expect, test } from 'vitest';
import { screenToComplex } from '../../src/camera/navigation.ts';
import { importFile, importPreset } from '../../src/formats/files.ts';
import { selectView } from '../../src/formats/select-view.ts';
import { SAMPLE_TEXTS } from './samples.ts';

const RE = '-0.743643887037158704752191506114774';
const readPreset = async (text) => (await importFile(text)).preset;
const createPar = (settings) => `Entry { reset=2004 ${settings} }`;
const createUpr = (mapping, formula = '', size = 'width=640 height=480') =>
  `Entry {\nfractal:\n ${size}\nlayer:\nmapping:\n ${mapping}\nformula:\n ${formula}\n}`;

test.each([
  ['ini', { maxIterations: 20_000, view: { re: RE, radius: '2e-400' } }],
  ['toml', { maxIterations: 20_000, view: { re: RE, radius: '2e-400' }, look: { fit: false, density: 0.25 } }],
  ['par', { title: 'Spiral', maxIterations: 20_000, escapeRadius: 10, view: { re: RE, radius: '2e-10' } }],
  [
    'xpf',
    { maxIterations: 2000, formula: { power: 3 }, julia: { re: '0.3', im: '-0.01' }, view: { re: RE, radius: '2e-6' } },
  ],
  [
    'upr',
    {
      title: 'A {spiral}',
      maxIterations: 20_000,
      escapeRadius: 10,
      image: { width: 640 },
      view: { re: RE, radius: '1.5e-9' },
    },
  ],
])('importFile reads every digit and the limits of a .%s', async (format, expected) => {
  expect(await readPreset(SAMPLE_TEXTS[format])).toMatchObject(expected);
});

// The complex coordinates of the screen point (4/3, 1), the top right corner of a 4:3 image, by each program's rule.
test.each([
  ['[location]\nreal = 1\nimag = 2\nzoom = 2', [7 / 3, 3]],
  ['real = "1"\nimag = "2"\nzoom = "2"', [7 / 3, 1]],
  ['real = "0"\nzoom = "2"\nrotate = 90', [1, 4 / 3]],
  ['(view 1 2 2 2)', [7 / 3, 1]],
  ['(angle 90)(view 0 0 2 2)', [-1, -4 / 3]],
  ["(view 0 0 9 9)(angle 90)(formula 'mandel)", [-0.75 + 5 / 3, -1.25]],
  [createPar('type=mandel'), [1.5, 1.5]],
  [createPar('type=julia'), [2, 1.5]],
  [createPar('corners=1/5/-2/0'), [5, 0]],
  [createPar('corners=5/1/-2/0'), [1, 0]],
  // The top right corner is top left + bottom right − bottom left.
  [createPar('corners=1/5/-2/0/0.5/-3'), [5.5, 1]],
  [createPar('center-mag=1/2/0.5'), [1 + 8 / 3, 4]],
  [createPar('center-mag=0/0/1/-2'), [-2 / 3, 1]],
  [createPar('center-mag=0/0/1/2/90/45'), [1, -5 / 3]],
  ['center-mag=1/2/0.5', [1 + 8 / 3, 4]],
  [createUpr('center=1/2 magn=1'), [3, 3.5]],
  [createUpr('center=0/0 magn=2', '', 'width=400 height=800'), [8 / 3, 2]],
])('importFile gives %j the source program’s screen transform', async (text, expected) => {
  const { re, im } = screenToComplex((await readPreset(text)).view, [4 / 3, 1]);
  expect([Number(re), Number(im)]).toEqual(expected.map((part) => expect.closeTo(part, 9)));
});

test('Fractint corners are subtracted at full precision', async () => {
  const [zeros, nines] = ['0'.repeat(399), '9'.repeat(399)];
  const { view } = await readPreset(createPar(`corners=0.${nines}6/1.${zeros}4/-3e-400/3e-400`));
  expect(view).toMatchObject({ re: '1', im: '0', radius: '3e-400', stretch: 0 });
});

test.each([
  [createPar('type=mandel4'), { formula: { power: 4 } }],
  [createPar('type=julzpower params=0.1/0.2/5'), { formula: { power: 5 }, julia: { re: '0.1', im: '0.2' } }],
  [createPar('type=julia4'), { formula: { power: 4 }, julia: { re: '0.6', im: '0.55' } }],
  ["(formula 'mandel9)", { hybrid: [{ id: 'mandelbrot', power: 9 }] }],
  ["(formula 'mbar)", { formula: { id: 'tricorn', power: 2 } }],
  [createUpr('center=0/0', 'entry="FastJulia" p_Seed=0.5/-0.2'), { julia: { re: '0.5', im: '-0.2' } }],
])('importFile identifies the formula of %j', async (text, expected) => {
  expect(await readPreset(text)).toMatchObject(expected);
});

test.each([
  [createPar('type=newton'), 'a formula that Fractal Studio lacks: "newton"'],
  [createPar('type=formula formulaname=Nova'), '"nova"'],
  [createPar('type=manzpower params=0/0/2.5/0'), 'this location has power 2.5'],
  [createPar('type=manzpower params=0/0/2/1'), '"manzpower" of power 2/1'],
  [createPar('type=mandel params=0.1/0'), 'starting z'],
  [createPar('type=mandel invert=0.5/0/0'), 'invert'],
  [createPar('corners=1/1/0/2'), 'corners: the view has no area'],
  [createPar('center-mag=-0.74\n3/0.1/5'), 'a continued line must end in \\'],
  [createPar('type=mandel maxitr=500'), 'expected maxiter'],
  [createPar('type=mandel colors=000<5>'), 'colors: expected a colour'],
  ['Entry { type=mandel', 'cut short'],
  ['A { type=newton }\nB { type=lyapunov }', /none of its 2 entries opens: .*"newton".*"lyapunov"/],
  ["(formula 'phoenix)", '"phoenix"'],
  ["(formula 'mandel)(plane 1)", 'transformed plane'],
  ["(formula 'mandel)(perturbation 0.3 0)", 'starting z'],
  ['(initstate)(view 0 0 1)', 'view: expected 4 numbers'],
  ['(initstate)(view 0 0 1 1', 'cut short'],
  [createUpr('center=0/0', 'filename="dmj.ufm" entry="Mandelbrot"'), '"Mandelbrot" of "dmj.ufm"'],
  [createUpr('center=0/0', 'entry="Nova"'), '"Nova"'],
  ['Entry {\n::y8TvIgn2tn1SPutNQ47Gw/HE0pmeY\n}', 'compressed'],
  ['[location]\nreal = 0.1\nzoon = 5', 'expected zoom'],
  ['[location]\nreal = 0.1\n234', 'line 3'],
  ['real = "0.1"\nimag = 0.13182590420531197049', 'imag: expected a number in quotes'],
  ['palette = [1, 2, 3, 4]', 'triples'],
])('importFile rejects %j with "%s"', async (text, cause) => {
  await expect(importFile(text)).rejects.toThrow(cause);
});

test.each([
  [createPar('type=mandel outside=real inside=bof60 decomp=0'), 'not carried over: inside=bof60, outside=real.'],
  [createPar('type=mandel colors=@Volcano.map'), '"Volcano.map"'],
  ["(initstate)(outcoloring 3)(incoloring 0)(filter 'edge #t)", 'not carried over: outcoloring, filter edge.'],
  [createUpr('center=0/0 stretch=2'), 'stretch'],
  [createUpr('center=0/0 angle=30'), 'rotation'],
  [createUpr('center=0/0', '\nlayer:\nmapping:\n center=1/1'), '2 layers'],
  ['[location]\nreal = 0.1\n[texture]\nimage = a.jpg', '[texture]'],
  ['real = "0.1"\ncoloring_type = "distance"', 'coloring_type'],
])('importFile reports the setting of %j that is not drawn', async (text, expected) => {
  expect((await importFile(text)).warnings).toEqual([expect.stringContaining(expected)]);
});

test('Fractint colours are decoded, interpolated and padded, and the first is only for the interior', async () => {
  const { palette, look } = await readPreset(createPar('type=mandel inside=0 colors=9A_`az000<2>\\\n  z00#12ab34'));
  const colours = palette.stops.map(({ colour }) => colour);
  expect(colours.slice(0, 7)).toEqual(['#969aff', '#000000', '#550000', '#aa0000', '#ff0000', '#12ab34', '#282828']);
  expect([colours.length, look.interior.colour]).toEqual([255, '#242892']);
});

test.each([
  [true, [0, 0.5, 1]],
  [false, [0, 1 / 3, 2 / 3]],
])('with palette_cyclic = %s, a rust-fractal palette has its colours at %j', async (isCyclic, positions) => {
  const { palettes } = await importFile(`palette = [255,0,0, 0,128,0, 9,9,200]\npalette_cyclic = ${isCyclic}`);
  const colours = positions.map((position) => palettes[0].stops.find((stop) => stop.position === position).colour);
  expect(colours).toEqual(['#ff0000', '#008000', '#0909c8']);
});

describe('a file with several entries', () => {
  const TEXT =
    'frm:Nova { z = pixel: z = sqr(z) }\nOther { type=newton }\nFirst { ; a } here\n type=mandel }\nLast { type=julia }';

  test('lists each view or the reason why it does not open', async () => {
    expect((await importFile(TEXT)).entries).toMatchObject([
      { name: 'Other', error: expect.stringContaining('newton') },
      { name: 'First', view: { preset: { title: 'First' } } },
      { name: 'Last', view: { preset: { title: 'Last' } } },
    ]);
  });

  test('opens as its first supported entry, with a warning', async () => {
    expect(await importPreset(TEXT)).toMatchObject({
      preset: { title: 'First' },
      warnings: ['This is entry 2 of 3, "First".'],
    });
  });

  test.each(['last', '3'])('selectView selects the entry %s', async (selector) => {
    expect(selectView(await importFile(TEXT), selector)).toMatchObject({ preset: { title: 'Last' }, warnings: [] });
  });

  test.each([
    ['1', 'entry "Other": this location uses a formula that Fractal Studio lacks: "newton"'],
    ['4', 'a number from 1 to 3'],
  ])('selectView rejects the entry %s', async (selector, cause) => {
    const result = await importFile(TEXT);
    expect(() => selectView(result, selector)).toThrow(cause);
  });
});
