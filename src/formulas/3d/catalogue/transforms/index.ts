import { foldOctahedral } from './fold-octahedral.ts';
import { foldPolygon, toPolygonal } from './fold-polygon.ts';
import { foldSphere } from './fold-sphere.ts';
import { fromCylinder } from './from-cylinder.ts';
import { juliaGrid } from './julia-grid.ts';
import { mapTranslate } from './map-translate.ts';
import { defineMirrorAxis } from './mirror-axis.ts';
import { moebius } from './moebius.ts';
import { partlyJulia } from './partly-julia.ts';
import { defineReciprocalAxis } from './reciprocal-axis.ts';
import { rotateConstant } from './rotate-constant.ts';
import { rotatePoint } from './rotate-point.ts';
import { scaling } from './scaling.ts';
import { translate } from './translate.ts';
import { updateConstant } from './update-constant.ts';

export const formulas = {
  scaling,
  'rotate-point': rotatePoint,
  'rotate-constant': rotateConstant,
  translate,
  'mirror-x': defineMirrorAxis('X'),
  'mirror-y': defineMirrorAxis('Y'),
  'mirror-z': defineMirrorAxis('Z'),
  'fold-octahedral': foldOctahedral,
  'fold-sphere': foldSphere,
  'julia-grid': juliaGrid,
  'partly-julia': partlyJulia,
  'update-constant': updateConstant,
  'from-cylinder': fromCylinder,
  'reciprocal-x': defineReciprocalAxis('X'),
  'reciprocal-y': defineReciprocalAxis('Y'),
  'fold-polygon': foldPolygon,
  'to-polygonal': toPolygonal,
  moebius,
  'map-translate': mapTranslate,
};
