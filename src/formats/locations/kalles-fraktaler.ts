// Kalles Fraktaler's .kfr (a location) and .kfp (a palette), which are one format.
import { z } from 'zod';
import { multiplyMatrices, createScale, createRotation } from '../../math/matrix2.ts';
import { getEscapeRadius } from '../../formulas/2d/iteration-spec.ts';
import { InputError } from '../../parameters/input-error.ts';
import { validate } from '../../parameters/validate.ts';
import { decomposeTransform } from '../../camera/navigation.ts';
import { viewParameter, type View2D } from '../../presets/mandelbrot/view.ts';
import { type Preset } from '../../presets/preset.ts';
import type { ImportResult, InputFile, WriteOptions, ExportResult } from '../format.ts';
import { collectWarnings } from '../warnings.ts';
import { toDegrees } from '../../math/scalars.ts';
import { assertExportable2D, getExportIterations } from './exportable.ts';
import {
  describeUnappliedColouring,
  describeUnsupportedColouring,
  readKallesColouring,
  readKallesPalette,
  writeKallesColours,
} from './kalles-colours.ts';
import { convertView, readKallesFormula, VERSION_2_15_1, writeKallesFormula } from './kalles-formula.ts';
import { KfrSettings } from './kalles-settings.ts';
import { createLocation, radiusToZoom, zoomSchema, zoomToRadius } from './location.ts';
import { assertKeysNotMisspelt } from './values.ts';

/** 2.15.4, the first version with `ImagPointsUp`. */
const WRITTEN_VERSION = 2_150_400;
const EUCLIDEAN_NORM = 1;
const CUSTOM_NORM = 3;
const CUSTOM_BAILOUT = 3;
const VIEW_KEYS = ['Re', 'Im', 'Zoom'];
/** Keys whose default, taken in place of a misspelt key, would give another image. */
const DEFAULTED_KEYS = [
  'Iterations',
  'FractalType',
  'Power',
  'RotateAngle',
  'StretchAngle',
  'StretchAmount',
  'ImagPointsUp',
  'UseHybridFormula',
];
const locationSchema = z.object({
  Re: viewParameter.fields.re.schema,
  Im: viewParameter.fields.im.schema,
  Zoom: zoomSchema,
});

function readView(settings: KfrSettings): Partial<View2D> & Pick<View2D, 'radius'> {
  const missingKeys = VIEW_KEYS.filter((key) => !settings.has(key));
  if (missingKeys.length > 0 && missingKeys.length < VIEW_KEYS.length) {
    throw new InputError(`this Kalles Fraktaler location is incomplete: it has no ${missingKeys.join(' or ')}`);
  }
  const location = validate(locationSchema, {
    Re: settings.getText('Re') ?? 0,
    Im: settings.getText('Im'),
    Zoom: settings.getText('Zoom'),
  });
  const centre = { re: location.Re, im: location.Im };
  const hasAngleKeys = ['RotateAngle', 'StretchAmount', 'ImagPointsUp'].some((key) => settings.has(key));
  if (hasAngleKeys || settings.getNumber('Version') >= VERSION_2_15_1) {
    const mirror = !settings.isEnabled('ImagPointsUp');
    const angle = settings.getNumber('RotateAngle');
    const stretch = { stretch: settings.getNumber('StretchAmount'), stretchAngle: settings.getNumber('StretchAngle') };
    return { ...centre, radius: zoomToRadius(location.Zoom), mirror, rotation: mirror ? angle : 0 - angle, ...stretch };
  }
  // Up to version 2.14, which scales the horizontal step alone.
  const horizontalScale = 360 / settings.getNumber('Ratio', 360);
  if (!(horizontalScale > 0 && horizontalScale < Infinity)) throw new InputError('Ratio: expected a number above 0');
  const matrix = multiplyMatrices(
    createRotation(-toDegrees(settings.getNumber('Rotate'))),
    createScale(horizontalScale, -1),
  );
  return { ...centre, radius: zoomToRadius(location.Zoom, Math.sqrt(horizontalScale)), ...decomposeTransform(matrix) };
}

function readEscapeRadius(settings: KfrSettings): number {
  const radiusPreset = settings.getNumber('BailoutRadiusPreset', settings.getNumber('SmoothMethod'));
  if (radiusPreset === CUSTOM_BAILOUT) return settings.getNumber('BailoutRadiusCustom', 2);
  return radiusPreset === 0 ? 10_000 : 2;
}

function hasCircularBailout(settings: KfrSettings): boolean {
  const norm = settings.getNumber('BailoutNormPreset', EUCLIDEAN_NORM);
  const isEuclidean = norm === CUSTOM_NORM ? settings.getNumber('BailoutNormCustom', 2) === 2 : norm === EUCLIDEAN_NORM;
  return isEuclidean && ['real', 'imag'].every((key) => settings.getNumber(key, 1) === 1);
}

export function readKallesFraktaler({ text, fileName }: InputFile): ImportResult {
  const settings = new KfrSettings(text);
  const palette = readKallesPalette(settings);
  const warnings = [...settings.warnings, ...describeUnsupportedColouring(settings)];
  // A saved palette has a whole location with it, so only its name can tell that the location is not meant.
  const hasLocation = [...VIEW_KEYS, 'FractalType', 'Power'].some((key) => settings.has(key));
  if (!hasLocation || /\.kfp$/i.test(fileName)) {
    if (!palette) throw new InputError('this Kalles Fraktaler palette has no Colors');
    return { palettes: [palette], warnings: [...warnings, ...describeUnappliedColouring(settings)] };
  }
  assertKeysNotMisspelt(settings.listNumericKeys(), DEFAULTED_KEYS);
  const view = readView(settings);
  const { look, warnings: colouringWarnings } = palette ? readKallesColouring(settings) : { look: {}, warnings: [] };
  const lossWarnings = collectWarnings({
    'The exponential map is not carried over: this is the plain view.': settings.isEnabled('ExponentialMap'),
    'The non-circular escape test is not carried over: colour bands have another shape.': !hasCircularBailout(settings),
  });
  const formula = readKallesFormula(settings, view.radius);
  const limits = {
    maxIterations: settings.getNumber('Iterations') || undefined,
    escapeRadius: readEscapeRadius(settings),
  };
  const { preset, warnings: allWarnings } = createLocation({ ...formula, ...limits, view, palette, look }, [
    ...warnings,
    ...colouringWarnings,
    ...lossWarnings,
  ]);
  const convertedView = validate(viewParameter.schema, convertView(settings, preset));
  return { preset: { ...preset, view: convertedView }, warnings: allWarnings };
}

export function writeKallesFraktaler(anyPreset: Preset, { size }: WriteOptions): ExportResult {
  const preset = assertExportable2D(anyPreset, 'Kalles Fraktaler');
  const { view } = preset;
  const { iterations, warnings } = getExportIterations(preset, size);
  const colours = writeKallesColours(preset.palette, preset.look);
  const settings = {
    Re: view.re,
    Im: view.im,
    Zoom: radiusToZoom(view.radius),
    Iterations: iterations,
    ...writeKallesFormula(preset),
    RotateAngle: view.mirror ? view.rotation : -view.rotation,
    StretchAngle: view.stretchAngle,
    StretchAmount: view.stretch,
    ImagPointsUp: Number(!view.mirror),
    SmoothMethod: 0,
    SmoothingMethod: 0,
    BailoutRadiusPreset: CUSTOM_BAILOUT,
    BailoutRadiusCustom: getEscapeRadius(preset),
    ...colours.settings,
    Version: WRITTEN_VERSION,
  };
  const lines = Object.entries(settings).map(([key, value]) => `${key}: ${value}\r\n`);
  const lossWarnings = collectWarnings({
    'The orbit statistic is not carried over.': preset.orbitStatistic !== undefined,
    'The animation is not carried over.': preset.animation !== undefined,
  });
  return {
    bytes: new TextEncoder().encode(lines.join('')),
    warnings: [...warnings, ...colours.warnings, ...lossWarnings],
  };
}
