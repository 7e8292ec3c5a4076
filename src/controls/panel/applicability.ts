// Determines which parameters have no effect on the current preset.
import { difference } from 'es-toolkit';
import { isDifsOnly } from '../../formulas/3d/hybrid-rules.ts';
import { getFormula } from '../../formulas/3d/registry.ts';
import { getSingleMandelbox, getHybridMode, isMix } from '../../formulas/3d/shape.ts';
import { LIGHT_NAMES, lightingParameter, usesMandelbulb3dShading } from '../../presets/mandelbox/lighting.ts';
import { getSlotFields } from '../../presets/mandelbox/shape.ts';
import { STATISTIC_KEYS } from '../../presets/mandelbrot/orbit-statistic.ts';
import type { MandelboxPreset, MandelbrotPreset, Preset, Scene, ScenePreset } from '../../presets/preset.ts';
import { getPathTracingReasons } from './path-tracing-applicability.ts';

/** By dotted path: the reason why the parameter or group has no effect, or `false` if it has one. */
type DisabledReasons = Record<string, string | false>;

const WEBGPU_REASON = 'It needs WebGPU.';

/** The parameters that a distance function replaces. */
const FORMULA_PARAMETER_NAMES = ['formulas', 'julia', 'hybrid', 'bailout', 'numericEstimate', 'fourthDimension'];

interface SceneRules<S extends Scene> {
  getHiddenNames(preset: ScenePreset<S>): string[];
  getDisabledReasons(preset: ScenePreset<S>, hasWebGpu: boolean): DisabledReasons;
}

const SCENE_RULES: { [S in Scene]: SceneRules<S> } = {
  mandelbrot: { getHiddenNames: () => [], getDisabledReasons: getReasons2D },
  mandelbox: {
    getHiddenNames: ({ distanceFunction }) => (distanceFunction ? FORMULA_PARAMETER_NAMES : []),
    getDisabledReasons: getReasons3D,
  },
};

/** The names of the top-level parameters that do not apply to `preset` at all. */
export function getHiddenNames(preset: Preset): string[] {
  return SCENE_RULES[preset.scene].getHiddenNames(preset as never);
}

export function getDisabledReasons(preset: Preset, hasWebGpu: boolean): DisabledReasons {
  return SCENE_RULES[preset.scene].getDisabledReasons(preset as never, hasWebGpu);
}

function getStatisticReasons({ orbitStatistic, look }: MandelbrotPreset): DisabledReasons {
  if (!orbitStatistic) return {};
  const { kind, opacity, usesPalette, relief } = orbitStatistic;
  const unusedKeys = difference(Object.values(STATISTIC_KEYS).flat(), STATISTIC_KEYS[kind]);
  const opacityReason = opacity === 0 && 'Opacity is 0.';
  const levelReason =
    relief === 0 && (opacityReason || (kind === 'image' && !usesPalette && 'The image has its own colours.'));
  return {
    ...Object.fromEntries(unusedKeys.map((key) => [`orbitStatistic.${key}`, 'This Kind does not use it.'])),
    'orbitStatistic.blend': opacityReason,
    'orbitStatistic.usesPalette': opacityReason,
    'orbitStatistic.cycles': opacityReason || (!usesPalette && 'Use palette is off.'),
    'orbitStatistic.fit': levelReason,
    'orbitStatistic.contrast': levelReason,
    'orbitStatistic.relief': look.relief.strength === 0 && 'The Strength of Colouring › Relief is 0.',
  };
}

function getReasons2D(preset: MandelbrotPreset, hasWebGpu: boolean): DisabledReasons {
  const { hybrid, orbitStatistic, view, look } = preset;
  const formulaReason = hybrid !== undefined && 'Hybrid is on.';
  const textureReason = look.picture.mapping === 'none' && 'Select a Mapping first.';
  const reliefReason = look.relief.strength === 0 && 'Strength is 0.';
  const { lines, shading } = look.distance;
  return {
    ...getStatisticReasons(preset),
    'formula.id': formulaReason,
    'formula.power': formulaReason,
    // Without WebGPU these can still be switched off.
    hybrid: !hasWebGpu && !hybrid && WEBGPU_REASON,
    orbitStatistic: !hasWebGpu && !orbitStatistic && WEBGPU_REASON,
    engine: !hasWebGpu && WEBGPU_REASON,
    'view.stretchAngle': view.stretch === 0 && 'Stretch is 0.',
    'look.paper': look.paletteOpacity === 1 && 'Palette opacity is 1.',
    'look.picture.repeats': textureReason,
    'look.picture.opacity': textureReason,
    'look.picture.tint': textureReason,
    'look.relief.width': reliefReason,
    'look.relief.gloss': reliefReason,
    'look.relief.lightAngle': reliefReason,
    'look.relief.lightHeight': reliefReason,
    'look.distance.lineWidth': lines === 0 && 'Lines is 0.',
    'look.distance.shadingWidth': shading === 0 && 'Shading is 0.',
    'look.distance.ink': lines === 0 && shading === 0 && 'Lines and Shading are 0.',
  };
}

function getLightReasons({ lighting }: MandelboxPreset, hasWebGpu: boolean): DisabledReasons {
  const webGpuReason = !hasWebGpu && WEBGPU_REASON;
  const entries = LIGHT_NAMES.flatMap((name, index) => {
    const pointReason = hasWebGpu && lighting[name]?.point !== undefined && 'Point light is on.';
    return Object.entries({
      '': index >= 2 && webGpuReason,
      '.point': webGpuReason,
      '.castsShadows': webGpuReason || (!lighting.shadows.enabled && 'Shadows is off.'),
      '.azimuth': pointReason,
      '.elevation': pointReason,
      '.followsCamera': pointReason,
    }).map(([suffix, reason]) => [`lighting.${name}${suffix}`, reason]);
  });
  return Object.fromEntries(entries);
}

function getBypassReasons({ formulas }: MandelboxPreset): DisabledReasons {
  const paths = formulas.flatMap((slot, index) =>
    slot.bypass ? Object.keys(getSlotFields(slot)).map((name) => `formulas.${index}.${name}`) : [],
  );
  return Object.fromEntries(paths.map((path) => [path, 'The slot is bypassed.']));
}

function getReasons3D(preset: MandelboxPreset, hasWebGpu: boolean): DisabledReasons {
  const { formulas, lighting, distanceFunction } = preset;
  const mode = getHybridMode(preset);
  const isSingleMandelbox = getSingleMandelbox(preset) !== undefined;
  const has4DFormula = formulas.some((slot) => getFormula(slot).kind.endsWith('4d'));
  const headlightReason = preset.shading === 'headlight' && 'Shading is Headlight.';
  const difsReason = isDifsOnly(preset) && 'dIFS formulas do not use it.';
  const combineReason = mode !== 'combine' && 'Mode is not Combine.';
  const trapReason = !lighting.surface.orbitTrap && 'Orbit trap is off.';
  const isImportShaded = hasWebGpu && usesMandelbulb3dShading(preset);
  const importReason = isImportShaded && 'The Mandelbulb3D file sets it.';
  const reasons: DisabledReasons = {
    ...getLightReasons(preset, hasWebGpu),
    ...getBypassReasons(preset),
    hybrid: formulas.length === 1 && 'Add a second formula first.',
    'hybrid.repeatFrom': mode === 'interpolate' && 'Mode is Interpolate.',
    'hybrid.weight': mode !== 'interpolate' && 'Mode is not Interpolate.',
    'hybrid.operator': combineReason,
    'hybrid.blendDistance': combineReason,
    'hybrid.secondPart': combineReason,
    'hybrid.mix': combineReason || (!isMix(preset) && 'Operator is not Mix.'),
    julia: difsReason,
    numericEstimate: difsReason,
    bailout: difsReason || (isSingleMandelbox && 'A single Mandelbox does not use it.'),
    fourthDimension: !has4DFormula && 'No formula is four-dimensional.',
    'fourthDimension.juliaW': !preset.julia && 'Julia is off.',
    distanceFunction: !hasWebGpu && WEBGPU_REASON,
    palette: headlightReason,
    'lighting.surface.source':
      trapReason ||
      (((isSingleMandelbox && !isImportShaded) || distanceFunction !== undefined) &&
        'This shape always uses the orbit trap.'),
    'lighting.surface.density': trapReason,
    'lighting.shadows.softness': importReason,
    'lighting.occlusion.reach': importReason,
    'lighting.fog.squared': lighting.model !== 'mandelbulb3d' && 'Model is not Mandelbulb3D.',
    'lighting.depthOfField': !hasWebGpu && WEBGPU_REASON,
    ...getPathTracingReasons(preset, !hasWebGpu && WEBGPU_REASON),
  };
  // Depth of field is a property of the lens, so it applies with every `shading`.
  for (const name of Object.keys(lightingParameter.fields).filter((key) => key !== 'depthOfField')) {
    reasons[`lighting.${name}`] ||= headlightReason;
  }
  return reasons;
}
