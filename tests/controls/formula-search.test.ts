import { expect, test } from 'vitest';
import { builtInEntries, findBestMatch, searchEntries } from '../../src/controls/formula-browser/formula-entries.ts';

test.each([
  ['kleinian', 'kleinian'],
  ['pseudo klein', 'pseudo-kleinian'],
  ['mobius', 'moebius'],
  ['ABoxModKali', 'kali-box'],
  ['difs  CYL', 'difs-cylinder'],
  ['no such formula', undefined],
  [' ', undefined],
])('the best match of %j is %s', (query, id) => {
  expect(findBestMatch(searchEntries(builtInEntries, query), query)?.id).toBe(id);
});
