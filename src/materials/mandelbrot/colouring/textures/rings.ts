import {
  mixColours,
  TRANSPARENT,
  computeCoverage,
  fract,
  createOpaque,
  stripToPolar,
  saturate,
  computeStrokeCoverage,
  getDistanceToMultiple,
  TAU,
  type Rgba,
} from './procedural.ts';

const INK = createOpaque(0x1a1410);
const WHITE = createOpaque(0xfffaf0);
const STRANDS = [0xe9b44c, 0xf4ead5, 0xb8402e].map(createOpaque);

/** Shades a cylinder or sphere. `relativeRadius` is 0 at its centre and 1 at its silhouette. */
const shadeRoundShape = (colour: Rgba, relativeRadius: number): Rgba =>
  mixColours(mixColours(colour, WHITE, 0.35 * saturate(1 - 3 * relativeRadius)), INK, 0.55 * relativeRadius ** 3);

/** A braid of three cords. */
export const braid = stripToPolar((x, y) => {
  const [amplitude, radius] = [0.25, 0.085];
  const cords = STRANDS.map((colour, index) => {
    const phase = TAU * (x + index / STRANDS.length);
    const arcLengthFactor = Math.hypot(1, amplitude * TAU * Math.cos(phase));
    return { colour, height: Math.sin(2 * phase), offset: (y - 0.5 - amplitude * Math.sin(phase)) / arcLengthFactor };
  });
  return cords
    .toSorted((a, b) => a.height - b.height)
    .reduce((background, { colour, offset }) => {
      const distance = Math.abs(offset);
      const shadowed = mixColours(background, [0, 0, 0, 255], 0.6 * saturate(1 - (distance - radius) / 0.05) ** 2);
      const threads = 0.3 * computeStrokeCoverage(getDistanceToMultiple(offset + radius / 5, radius / 2.5), 0.005);
      const cord = mixColours(
        shadeRoundShape(colour, distance / radius),
        INK,
        Math.max(threads, computeCoverage(radius - 0.01 - distance)),
      );
      return mixColours(shadowed, cord, computeCoverage(distance - radius));
    }, TRANSPARENT);
});

const LEAF = { light: createOpaque(0x9cc25a), dark: createOpaque(0x23603c) };
const BERRY = createOpaque(0xd2352b);
const STEM = createOpaque(0x6b4526);

/** Pairs of leaves and of berries along a stem. */
export const garland = stripToPolar((x, y) => {
  const stemDistance = Math.abs(y - 0.5);
  const stemPosition = fract(2 * x + (y < 0.5 ? 0.5 : 0)) / 2;
  let colour = mixColours(
    TRANSPARENT,
    shadeRoundShape(STEM, stemDistance / 0.022),
    computeCoverage(stemDistance - 0.022),
  );

  const berryDistance = Math.hypot(stemPosition - 0.385, stemDistance - 0.105);
  colour = mixColours(colour, shadeRoundShape(BERRY, berryDistance / 0.07), computeCoverage(berryDistance - 0.07));

  const [length, cos, sin] = [0.56, 0.6, 0.8];
  const [u, v] = [stemPosition * cos + stemDistance * sin - 0.03, stemDistance * cos - stemPosition * sin + 0.04];
  const edgeDistance = Math.abs(v) - 0.105 * Math.sin(Math.PI * saturate(u / length));
  if (u < 0 || u > length) return colour;
  const veins = Math.max(
    computeStrokeCoverage(v, 0.008),
    0.6 * computeStrokeCoverage(getDistanceToMultiple(u - Math.abs(v), 0.07), 0.006),
  );
  const leaf = mixColours(mixColours(LEAF.dark, LEAF.light, u / length + (v > 0 ? 0.2 : -0.15)), INK, 0.5 * veins);
  return mixColours(
    colour,
    mixColours(leaf, INK, computeCoverage(-edgeDistance - 0.009)),
    computeCoverage(edgeDistance),
  );
});
