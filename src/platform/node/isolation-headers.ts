/** Make the page cross-origin isolated, which gives it precise timers and shared memory. It also works without them. */
export const ISOLATION_HEADERS = {
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': 'require-corp',
};
