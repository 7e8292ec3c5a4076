/** Returns the keys of `conditions` whose value is true. */
export const collectWarnings = (conditions: Record<string, boolean | undefined>): string[] =>
  Object.keys(conditions).filter((warning) => conditions[warning]);
