// Measures a shape by probing it from four sides, in passes that converge on its bounding sphere.
import { Box3, Sphere, Vector3 } from 'three';
import { getQuantile } from '../math/scalars.ts';
import type { MandelboxPreset } from '../presets/preset.ts';
import { computeBoundingRadius } from './camera-distance.ts';
import { createLookAtPose, isBlocked, listHitPoints, type Probe, type ProbeSearch } from './probe.ts';

export interface ShapeBounds {
  sphere: Sphere;
  /** Samples of the surface. */
  points: Vector3[];
}

/** Roughly a tetrahedron's vertices, off the symmetry axes along which many shapes have holes. */
const DIRECTIONS = [
  [0.5, 0.45, 0.74],
  [-0.8, -0.5, 0.33],
  [-0.36, 0.68, -0.64],
  [0.66, -0.62, -0.42],
].map((components) => new Vector3(...components).normalize());

const UP = new Vector3(0, 1, 0);

/** The dimensions are odd, so that one ray passes through the centre. */
const GRID = { width: 9, height: 9 };
/** In radii. The sphere then fills an image plane of size 1. */
const PROBE_DISTANCE = Math.sqrt(5);
/** The first pass has rays as thick as their spacing, so that no shape fits between them. */
const [COARSE_TOLERANCE, FINE_TOLERANCE] = [0.5 / GRID.height, 0.006];
const MAX_PASS_COUNT = 7;
/** The bounds have converged when a pass scales the radius by a factor in this range. */
const CONVERGED_RATIOS = { min: 0.6, max: 1.25 };
/** A shape that reaches this multiple of its expected bounding radius counts as unbounded. */
const MAX_GROWTH = 4;
/** The fraction of the points at each extreme that are outliers. */
export const OUTLIER_FRACTION = 0.01;

const createProbes = (preset: MandelboxPreset, { center, radius }: Sphere, tolerance: number): Probe[] =>
  DIRECTIONS.map((direction) => ({
    ...createLookAtPose(center.clone().addScaledVector(direction, PROBE_DISTANCE * radius), center, UP),
    preset,
    grid: GRID,
    planeSize: { width: 1, height: 1 },
    tolerance,
    far: 2 * PROBE_DISTANCE * radius,
  }));

/** The axis-aligned box of `points`, without outliers. */
export function computeTrimmedBox(points: Vector3[]): Box3 {
  const axes = [0, 1, 2].map((axis) => Float64Array.from(points, (point) => point.getComponent(axis)).sort());
  const getCorner = (fraction: number): Vector3 => new Vector3(...axes.map((values) => getQuantile(values, fraction)));
  return new Box3(getCorner(OUTLIER_FRACTION), getCorner(1 - OUTLIER_FRACTION));
}

function fitSphere(points: Vector3[], minRadius: number): Sphere {
  const center = computeTrimmedBox(points).getCenter(new Vector3());
  const distances = Float64Array.from(points, (point) => point.distanceTo(center)).sort();
  return new Sphere(center, Math.max(minRadius, getQuantile(distances, 1 - OUTLIER_FRACTION)));
}

/** Returns undefined for a shape that is empty or unbounded. */
export function* measureBounds(preset: MandelboxPreset): ProbeSearch<ShapeBounds | undefined> {
  let sphere = new Sphere(new Vector3(), computeBoundingRadius(preset));
  const maxRadius = MAX_GROWTH * sphere.radius;
  let bounds: ShapeBounds | undefined;
  for (let passIndex = 0; passIndex < MAX_PASS_COUNT; passIndex++) {
    const images = yield createProbes(preset, sphere, passIndex === 0 ? COARSE_TOLERANCE : FINE_TOLERANCE);
    if (images.some(isBlocked)) return undefined;
    const points = images.flatMap(listHitPoints);
    if (points.length === 0 && bounds) break;
    // A few hits locate the shape only to within the spacing of the rays.
    const spacing = sphere.radius / GRID.height;
    const fitted = points.length > 0 ? fitSphere(points, spacing) : new Sphere(sphere.center, spacing);
    if (fitted.radius > maxRadius) return undefined;
    const ratio = fitted.radius / sphere.radius;
    if (points.length > 0) bounds = { sphere: fitted, points };
    if (passIndex > 0 && ratio > CONVERGED_RATIOS.min && ratio < CONVERGED_RATIOS.max) break;
    sphere = fitted;
  }
  return bounds;
}
