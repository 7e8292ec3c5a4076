/** The number of results that are searched for together. */
export const GRID_SIZE = 12;

/** How many candidates a mutation or a view search examines. */
export interface SearchEffort {
  /** The shapes per child in each round of probes. */
  shapesPerRound: number;
  maxRoundCount: number;
  /** No further round starts if it would end later than this after the first began, unless children are missing. */
  timeoutMilliseconds: number;
  /** The slot structures that compete for each group of children. Each needs a shader. */
  structureCount: number;
  /** The closer poses that each of the best shapes is probed from, and twice the poses per view in a round. */
  poseCount: number;
  /** The colourings and lightings that are rendered for each child. */
  appearanceCount: number;
}

/** For the command, whose results must not depend on timing. */
export const HARDWARE_EFFORT: SearchEffort = {
  shapesPerRound: 4,
  maxRoundCount: 6,
  timeoutMilliseconds: Infinity,
  structureCount: 2,
  poseCount: 24,
  appearanceCount: 4,
};

/** For the page, where a faster GPU completes more rounds before the timeout. */
export const INTERACTIVE_EFFORT: SearchEffort = { ...HARDWARE_EFFORT, maxRoundCount: 12, timeoutMilliseconds: 250 };

export const SOFTWARE_EFFORT: SearchEffort = {
  shapesPerRound: 2,
  maxRoundCount: 1,
  timeoutMilliseconds: Infinity,
  structureCount: 1,
  poseCount: 2,
  appearanceCount: 1,
};

/** Returns a function to call before each round. It tells whether a round as long as the last would end in time. */
export function createRoundTimer(timeoutMilliseconds: number): () => boolean {
  const startTime = performance.now();
  let roundStart = startTime;
  return () => {
    const [lastStart, now] = [roundStart, performance.now()];
    roundStart = now;
    return now + (now - lastStart) - startTime <= timeoutMilliseconds;
  };
}
