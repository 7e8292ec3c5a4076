// The GPU memory layout of the reference orbit and its BLA table. `ChunkWriter` writes it; the iterate pass reads it.

/**
 * A point of the orbit is four words:
 * 0, 1  Z as f32. A Z below 2^MIN_STORED_EXPONENT is scaled up to that size, at which f32 steps can still neglect it.
 * 2     The top nine bits, read as an f32, are the BLA lookup threshold: a pixel with a lower |z|² takes a floatexp step.
 *       The other bits hold the negated exponent that was factored out of a scaled Z.
 * 3     The index of the longest BLA step that starts here, or NO_BLA_STEP, or ORBIT_END.
 * A point near the escape circle, of radius R, starts no BLA step. Word 2 holds ESCAPE_GAP_TAG and the negated
 * exponent of |Z|²/R² − 1, and word 3 holds that value's mantissa as an f32.
 * Each fold of the step from that point is two f32 in a buffer of its own: a value and an exponent, scaled likewise.
 */
export const POINT_WORDS = 4;
export const MIN_STORED_EXPONENT = -100;
export const EXPONENT_MASK = 2 ** 23 - 1;
export const NO_BLA_STEP = 0;
export const FIRST_BLA_STEP = 1;
export const ORBIT_END = 2 ** 32 - 1;

/** As f32 these are 2¹²⁶ and 2¹²⁷, so every pixel takes a floatexp step. The second also marks the orbit's end. */
export const ESCAPE_GAP_TAG = 253 << 23;
export const ESCAPE_GAP_END_TAG = 254 << 23;

/** An offset below 2^MIN_F32_EXPONENT is kept as a floatexp, because its square is close to f32 underflow. */
export const MIN_F32_EXPONENT = -30;

/**
 * A BLA step maps w, the offset after an ordinary step, to A·v·(1 + α₁u + … + α₄u⁴) + B·δc, where v is w or its
 * conjugate, and u = v / 2^⌊log₂ of the largest |w|⌋. It is five rows of four f32:
 * 0  log₂ of the largest |w|; log₂ of the largest |δc|; the index of the next shorter BLA step; the iteration count,
 *    negated if v is conjugated
 * 1  A; A's exponent; B's exponent
 * 2  B's columns
 * 3  α₁, α₂
 * 4  α₃, α₄
 */
export const BLA_STEP_ROWS = 5;
export const SERIES_TERMS = 4;

/**
 * Orbit p starts from 0 at phase p, and a Julia set's last orbit starts from the view's centre. Point m of an orbit has
 * the index m·orbitCount + orbit.
 */
export const getOrbitCount = (phaseCount: number, isJulia: boolean): number => phaseCount + Number(isJulia);

/** A pixel reads at most this many points past its orbit index before it checks how many have been uploaded. */
export const LOOK_AHEAD = 32;

/** The most steps in a chunk, summed over a hybrid's phases. A Julia set adds one orbit to those. */
export const MAX_CHUNK_STEPS = 2 ** 16;
export const MAX_CHUNK_POINTS = 2 * MAX_CHUNK_STEPS;
