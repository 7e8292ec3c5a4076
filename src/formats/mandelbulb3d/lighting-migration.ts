import { clamp } from 'es-toolkit';
import { bits, flag, uint8 } from './binary-struct.ts';
import { backgroundStruct, lightsStruct, getLightOffset, colourStruct } from './layout.ts';

const LIGHTING_VERSION = 7;
const LIGHTING_SUBVERSION = 8;

/** Returns a copy with the separately versioned lighting block migrated, as Mandelbulb3D does on loading. */
export function migrateLighting(original: Uint8Array): Uint8Array<ArrayBuffer> {
  const file = original.slice();
  const { lightingVersion: version, lightingSubversion, glowColour, stepFog, paletteShift } = colourStruct.get(file);
  const subversion = version < LIGHTING_VERSION ? 0 : lightingSubversion;
  const setByte = (offset: number, value: number): void => uint8(offset).set(file, value);

  if (version < 4) colourStruct.set(file, { glowColour2: glowColour });
  if (version < 5) {
    // The sliders for step fog and for the palette's depth shift had half the resolution.
    colourStruct.set(file, { stepFog: clamp(2 * stepFog - 53, 0, 159) });
    colourStruct.set(file, { paletteShift: clamp(2 * paletteShift, -120, 360) });
  }
  if (version < 6) {
    colourStruct.set(file, { diffuseMap: 0, roughnessGain: 255 });
    setByte(499, uint8(499).get(file) + 128); // The background image's roll
  }
  for (const [index, light] of lightsStruct.entries()) {
    if (version < 6) light.set(file, { isMap: false });
    // Version 7 assigned each light's reserved bytes to maps and scene-wide settings.
    if (version < 7) for (const reservedOffset of [8, 16, 24]) setByte(getLightOffset(index) + reservedOffset, 0);
    if (subversion < 6 && !light.get(file).isPositional) light.set(file, { intensity: 1 });
    if (subversion < 7) bits(uint8(getLightOffset(index) + 1), 6, 2).set(file, 0);
  }
  if (subversion < 2) {
    setByte(580, 30); // Map scale
    setByte(556, bits(uint8(439), 1, 1).get(file)); // Map projection
    flag(uint8(439), 2).set(file, false); // Maps combine with the palette
  }
  if (subversion < 3) colourStruct.set(file, { diffuseShadowing: 128 });
  if (subversion < 6) backgroundStruct.set(file, { gainExponent: 40 });
  if (subversion < 8) colourStruct.set(file, { hasHardStops: false });
  colourStruct.set(file, {
    lightingVersion: LIGHTING_VERSION,
    lightingSubversion: Math.max(subversion, LIGHTING_SUBVERSION),
  });
  return file;
}
