import {
  mixColours,
  computeCoverage,
  fract,
  createOpaque,
  saturate,
  computeStrokeCoverage,
  getDistanceToMultiple,
  TAU,
  type Rgba,
  type TextureFunction,
} from './procedural.ts';

const INK = createOpaque(0x17202b);
const IVORY = createOpaque(0xf7eedb);
const GOLD = createOpaque(0xe2ae4f);

interface FishColours {
  light: Rgba;
  dark: Rgba;
}

const PALE: FishColours = { light: IVORY, dark: createOpaque(0xd9b277) };
const BLUE: FishColours = { light: createOpaque(0x2f8fa3), dark: createOpaque(0x123f63) };

/**
 * A fish's half width, from nose (0) to tail (1). Since w(v) + w(1 − v) = ½, the gap between two fish is a fish rotated
 * by 180°.
 */
const getHalfWidth = (v: number): number => v / 2 + 0.225 * Math.sin(TAU * v);

function computeFishColour(u: number, v: number, { light, dark }: FishColours): Rgba {
  const width = getHalfWidth(v);
  const flank = u / width;
  const gill = v - 0.3 + 0.9 * u ** 2;
  const tail = v - 0.7 - 0.8 * u ** 2;
  let colour = mixColours(light, dark, flank ** 2 * 0.8);

  if (tail > 0) {
    colour = mixColours(colour, dark, saturate(tail * 2.5));
    colour = mixColours(colour, INK, 0.7 * computeStrokeCoverage(getDistanceToMultiple(flank, 0.25) * width, 0.006));
  } else if (gill > 0) {
    // Rows of overlapping scales: the point lies in the first row, from the head, whose disc covers it.
    const row = Math.floor(gill / 0.05);
    const getScaleDistance = (index: number): number =>
      Math.hypot(getDistanceToMultiple(u + 0.05 * index, 0.1), gill - 0.05 * index);
    const radius = getScaleDistance(row) < 0.05 ? getScaleDistance(row) : getScaleDistance(row + 1);
    colour = mixColours(colour, dark, (radius / 0.05) ** 2 * 0.5);
    colour = mixColours(colour, INK, 0.6 * computeStrokeCoverage(radius - 0.048, 0.005));
  }
  const eyeDistance = Math.hypot(u - 0.115, v - 0.165);
  colour = mixColours(
    mixColours(colour, INK, computeCoverage(eyeDistance - 0.046)),
    IVORY,
    computeCoverage(eyeDistance - 0.038),
  );
  return mixColours(
    colour,
    INK,
    Math.max(
      computeCoverage(eyeDistance - 0.021),
      computeStrokeCoverage(gill, 0.009),
      computeStrokeCoverage(tail, 0.009),
    ),
  );
}

/** A tessellation of pale fish that point towards the set and blue fish that point away from it. */
export const fish: TextureFunction = (x, y) => {
  const u = Math.abs(x - 0.5);
  const edgeDistance = u - getHalfWidth(y);
  const colour = edgeDistance < 0 ? computeFishColour(u, y, PALE) : computeFishColour(0.5 - u, 1 - y, BLUE);
  const arcLengthFactor = Math.hypot(1, (getHalfWidth(y + 1e-3) - getHalfWidth(y)) / 1e-3);
  return mixColours(
    colour,
    INK,
    Math.max(
      computeStrokeCoverage(edgeDistance / arcLengthFactor, 0.014),
      computeStrokeCoverage(getDistanceToMultiple(y, 1), 0.016),
    ),
  );
};

const FAN_COLOURS = [0x7c1d2e, 0xc4452f, 0xf0a04b, 0xf7eedb, 0x1f7a78].map(createOpaque);
const NIGHT = createOpaque(0x0f2a3d);

/** A ribbed fan that opens towards the set, with a pearl on each side. */
export const fans: TextureFunction = (x, y) => {
  const [u, up] = [x - 0.5, 1 - y];
  // The diameter of the circle through this point that is tangent to the bottom edge at its midpoint.
  const diameter = (u ** 2 + up ** 2) / up;
  const strokeScale = up / Math.max(diameter, 1e-3);
  if (diameter < 0.98) {
    const rings = (diameter / 0.98) * FAN_COLOURS.length;
    const rib = getDistanceToMultiple(Math.atan2(u, up), TAU / 28) * Math.hypot(u, up);
    const colour = mixColours(
      FAN_COLOURS[Math.floor(rings)]!,
      INK,
      0.3 * (1 - fract(rings)) + 0.45 * computeStrokeCoverage(rib, 0.006),
    );
    return mixColours(
      colour,
      GOLD,
      computeStrokeCoverage((getDistanceToMultiple(rings, 1) / FAN_COLOURS.length) * strokeScale, 0.02),
    );
  }
  const pearlDistance = Math.hypot(getDistanceToMultiple(x, 1), getDistanceToMultiple(y, 1) - 0.115);
  const background = mixColours(NIGHT, GOLD, computeStrokeCoverage((diameter - 0.98) * strokeScale, 0.02));
  return mixColours(
    background,
    mixColours(IVORY, GOLD, (pearlDistance / 0.06) ** 2),
    computeCoverage(pearlDistance - 0.06),
  );
};
