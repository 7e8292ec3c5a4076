// Tells apart the formats whose keys overlap: Fraktaler 3 and DeepDrill, Kalles Fraktaler and pasted coordinates.
import { findField } from './coordinates/labels.ts';

const FRAKTALER_ONLY =
  /^[ \t]*(program[ \t]*=[ \t"']*fraktaler|location[ \t]*\.[ \t]*\w+[ \t]*=|\[\[formula\]\]|\[bailout\])/im;
const LOCATION_TABLE = /^[ \t]*\[[ \t]*location[ \t]*\]/im;

export const isFraktalerText = (text: string): boolean => FRAKTALER_ONLY.test(text) || LOCATION_TABLE.test(text);

export const isDeepDrillText = (text: string): boolean =>
  LOCATION_TABLE.test(text) &&
  !FRAKTALER_ONLY.test(text) &&
  /^[ \t]*(depth[ \t]*=|real[ \t]*=[ \t]*[^\s"'])/im.test(text);

const KALLES_VIEW_KEYS = ['re', 'im', 'zoom'];
/** The labels of pasted coordinates that are also keys of a .kfr. */
const SHARED_KEYS = new Set([...KALLES_VIEW_KEYS, 'iterations', 'power', 'rotate']);

/** Whether `text` has a key that only a .kfr has, or is a location with Kalles Fraktaler's keys and number syntax. */
export function isKallesText(text: string): boolean {
  if (
    /^[ \t]*(FractalType|Colors|HybridFormula|IterDiv|RotateAngle|Stretch\w+|ImagPointsUp|Seed[RI])[ \t]*:[ \t]*[-−+.\d]/im.test(
      text,
    )
  )
    return true;
  const lines = Array.from(text.matchAll(/^([^:\n]{1,40}):(.*)/gm), ([, key, value]) => ({
    key: key!.trim().toLowerCase(),
    value: value!,
  }));
  const hasKallesSyntax = ({ key, value }: (typeof lines)[number]): boolean =>
    SHARED_KEYS.has(key) ? isPlainNumber(key, value) : (findField(key) ?? 'ignored') === 'ignored' || !/\d/.test(value);
  return KALLES_VIEW_KEYS.every((key) => lines.some((line) => line.key === key)) && lines.every(hasKallesSyntax);
}

/** Only a coordinate may have spaces, where it was wrapped. In another value they, or a point, may separate thousands. */
function isPlainNumber(key: string, value: string): boolean {
  if (key === 're' || key === 'im') return /^[-−+.\de\s]*$/i.test(value) && !/\.\d{3,10} \d{3,10} /.test(value);
  return (key === 'iterations' ? /^\d*$/ : /^[-−+]?(?!e)\d*(\.\d*)?(e[-−+]?\d+)?$/i).test(value.trim());
}
