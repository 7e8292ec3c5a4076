/** The keys that lead to a value inside a preset, such as `['formulas', 0, 'scale']`. */
export type Path = readonly (string | number)[];

type Container = Record<string | number, unknown>;

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;

export function getAtPath(root: unknown, path: Path): unknown {
  return path.reduce((value, key) => (isContainer(value) ? value[key] : undefined), root);
}

/** Returns a copy of `root` with `value` at `path`. */
export function setAtPath(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const child = setAtPath(getAtPath(root, [key]), rest, value);
  return Array.isArray(root) ? root.with(Number(key), child) : { ...(root as Container), [key]: child };
}

/** Returns `next` with each subtree that deep-equals that of `previous` replaced by it, so that `===` detects changes. */
export function applyStructuralSharing<Value>(previous: unknown, next: Value): Value {
  if (previous === next || !isContainer(previous) || !isContainer(next)) return next;
  if (Array.isArray(previous) !== Array.isArray(next)) return next;
  const entries = Object.entries(next)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, applyStructuralSharing(previous[key], value)] as const);
  const isEqual =
    entries.length === Object.keys(previous).length && entries.every(([key, value]) => value === previous[key]);
  if (isEqual) return previous as Value;
  return (Array.isArray(next) ? entries.map(([, value]) => value) : Object.fromEntries(entries)) as Value;
}
