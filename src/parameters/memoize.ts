/**
 * Caches the result for the last `text`. Each keyframe is validated in full, and usually repeats the long strings of
 * the previous one.
 */
export function memoizeLast<Result>(compute: (text: string) => Result): (text: string) => Result {
  let last: { text: string; result: Result } | undefined;
  return (text) => (last?.text === text ? last : (last = { text, result: compute(text) })).result;
}
