// Parses user WGSL, and rewrites it so that its names cannot collide with the generated shader's and its loops
// terminate.
import { defineNumber } from '../../parameters/declare.ts';
import type { NumberParameter } from '../../parameters/parameter.ts';

/** The maximum total of loop iterations of the user's code in one distance estimate. */
export const LOOP_BUDGET = 2000;
const MAX_SLIDERS = 16;

export interface Diagnostic {
  /** One-based. */
  line: number;
  message: string;
}

/** A `function` declares `estimate`, and replaces the formulas. A `step` declares `iterate`, and fills a slot. */
export type CodeKind = 'function' | 'step';

export interface UserWgsl {
  /** The kind whose entry point the code declares, with priority for `function`. */
  declaredKind?: CodeKind;
  /** Whether the code names `derivative`, which only a step has. */
  usesDerivative: boolean;
  sliders: Record<string, NumberParameter>;
  /** The rewritten code with the same line numbers, followed by the declarations that `entry` needs. */
  declarations: string;
  /** The function of `ENTRY_POINTS` that the generated shader calls. */
  entry: string;
  diagnostics: Diagnostic[];
}

const RESERVED_PREFIX = 'studio_';
const USER_PREFIX = `${RESERVED_PREFIX}own_`;
const BUDGET_VARIABLE = `${RESERVED_PREFIX}budget`;
const LOOP_GUARD = ` ${BUDGET_VARIABLE} -= 1; if (${BUDGET_VARIABLE} < 0) { break; }`;

const NUMBER_PATTERN = String.raw`[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?`;
const SLIDER_CODE = new RegExp(String.raw`^const\s+([a-z]\w*)\s*(?::\s*f32\s*)?=\s*(${NUMBER_PATTERN})f?\s*;\s*$`, 'i');
const SLIDER_COMMENT = new RegExp(String.raw`^\s*slider\s+(${NUMBER_PATTERN})\s+to\s+(${NUMBER_PATTERN})\s*$`, 'i');
const SLIDER_SYNTAX_ERROR = 'write a slider at the start of a line, as: const size = 1.0; // slider 0 to 2';
const TOKEN = /\d\w*|[\p{XID_Start}_]\p{XID_Continue}*|\S/gu;
const DECLARATION_KEYWORDS = new Set(['fn', 'const', 'struct', 'alias']);

/** The keys of a slot, which a step's sliders are stored beside. */
const isSlotKey = (name: string): boolean => ['id', 'code', 'count', 'bypass'].includes(name) || name in {};

interface EntryPoint {
  name: string;
  signature: string;
  variables: string;
  /** `assignments` copy the elements of `sliders` to the sliders' variables. */
  createWrapper(assignments: string): string;
}

export const ENTRY_POINTS: Record<CodeKind, EntryPoint> = {
  function: {
    name: 'estimate',
    signature: 'fn estimate(point: vec3f) -> f32',
    variables: 'var<private> iterations: i32; var<private> trap: f32;',
    createWrapper: (
      assignments,
    ) => `fn ${RESERVED_PREFIX}estimate(point: vec3f, iterations: f32, sliders: mat4x4f) -> vec2f {
      ${BUDGET_VARIABLE} = ${LOOP_BUDGET}; ${USER_PREFIX}iterations = i32(iterations); ${USER_PREFIX}trap = 1e3; ${assignments}
      let estimate: f32 = ${USER_PREFIX}estimate(point);
      return vec2f(estimate, ${USER_PREFIX}trap);
    }`,
  },
  step: {
    name: 'iterate',
    signature: 'fn iterate(z: vec3f, c: vec3f) -> vec3f',
    variables: 'var<private> derivative: f32;',
    createWrapper: (
      assignments,
    ) => `fn ${RESERVED_PREFIX}iterate(z: vec3f, c: vec3f, derivative: f32, sliders: mat4x4f) -> vec4f {
      ${USER_PREFIX}derivative = derivative; ${assignments}
      let next: vec3f = ${USER_PREFIX}iterate(z, c);
      return vec4f(next, ${USER_PREFIX}derivative);
    }`,
  },
};

/** Returns its argument. The calls of a step share one budget, so each distance estimate passes its point through this. */
export const BUDGET_RESET_FUNCTION = `fn ${RESERVED_PREFIX}reset(point: vec3f) -> vec3f { ${BUDGET_VARIABLE} = ${LOOP_BUDGET}; return point; }`;

export const stripPrefixes = (message: string): string => message.replaceAll(USER_PREFIX, '');

export function parseUserWgsl(code: string, kind: CodeKind = 'function'): UserWgsl {
  const diagnostics: Diagnostic[] = [];
  const sliders: UserWgsl['sliders'] = {};
  function getSliderError(slider: NumberParameter | undefined): string | undefined {
    if (!slider) return SLIDER_SYNTAX_ERROR;
    if (kind === 'step' && isSlotKey(slider.label)) return `a step’s slider cannot be named ${slider.label}`;
    return Object.keys(sliders).length === MAX_SLIDERS ? `more than ${MAX_SLIDERS} sliders` : undefined;
  }
  const lines = splitComments(code).map(({ text, comment }, index) => {
    if (!/^\s*slider\b/i.test(comment)) return text;
    const slider = parseSlider(text, comment);
    const message = getSliderError(slider);
    if (message) diagnostics.push({ line: index + 1, message });
    else sliders[slider!.label] = slider!;
    return slider ? `var<private> ${slider.label}: f32;` : text;
  });
  const source = lines.join('\n');
  const { name: entryName, variables, createWrapper } = ENTRY_POINTS[kind];
  const assignments = Object.keys(sliders).map(
    (name, index) => `${USER_PREFIX}${name} = sliders[${index >> 2}][${index % 4}];`,
  );
  const declaresEntry = (candidate: CodeKind): boolean =>
    new RegExp(String.raw`\bfn\s+${ENTRY_POINTS[candidate].name}\b`).test(source);
  return {
    declaredKind: (['function', 'step'] as const).find(declaresEntry),
    usesDerivative: /\bderivative\b/.test(source),
    sliders,
    declarations: `${addPrefixesAndLoopGuards(`${source}\n${variables}`, entryName, diagnostics)} var<private> ${BUDGET_VARIABLE}: i32;`,
    entry: createWrapper(assignments.join(' ')),
    diagnostics,
  };
}

/** Each line's code, and its `//` comment. WGSL's block comments nest. */
function splitComments(code: string): { text: string; comment: string }[] {
  let depth = 0;
  return code.split(/\r\n?|\n/).map((line) => {
    let text = '';
    for (const { 0: lexeme, index } of line.matchAll(/\/\*|\*\/|\/\/|[^]/g)) {
      if (depth === 0 && lexeme === '//') return { text, comment: line.slice(index + 2) };
      const wasOpen = depth > 0;
      depth += lexeme === '/*' ? 1 : lexeme === '*/' && wasOpen ? -1 : 0;
      text += wasOpen || depth > 0 ? ' ' : lexeme;
    }
    return { text, comment: '' };
  });
}

function parseSlider(text: string, comment: string): NumberParameter | undefined {
  const [, name, value] = SLIDER_CODE.exec(text) ?? [];
  const [low = NaN, high = NaN] = SLIDER_COMMENT.exec(comment)?.slice(1).map(Number) ?? [];
  const [defaultValue, min, max] = [Number(value), -1e30, 1e30];
  if (!name || !(low < high) || ![low, high, defaultValue].every((bound) => Math.abs(bound) <= max)) return undefined;
  const step = 10 ** Math.floor(Math.log10(high - low) - 3);
  return defineNumber({
    label: name,
    help: 'Declared in the WGSL code.',
    default: defaultValue,
    min,
    max,
    step,
    slider: [low, high],
  });
}

/** Prefixes the module-scope names that `source` declares, and inserts `LOOP_GUARD` at the start of each loop body. */
function addPrefixesAndLoopGuards(source: string, entryName: string, diagnostics: Diagnostic[]): string {
  const declared = getDeclaredNames(source.match(TOKEN) ?? []).add(entryName);
  let [previous, awaitsBody, isInStruct] = ['', false, false];
  return source.replace(TOKEN, (token: string, offset: number) => {
    const isMember = previous === '.' || (isInStruct && /^\s*:/.test(source.slice(offset + token.length)));
    const error = getTokenError(token, source.slice(offset, offset + 40));
    if (error) diagnostics.push({ line: source.slice(0, offset).split('\n').length, message: error });
    const opensBody = awaitsBody && token === '{';
    awaitsBody = (awaitsBody && !opensBody) || ['for', 'while', 'loop'].includes(token);
    isInStruct = token === 'struct' || (isInStruct && token !== '}');
    previous = token;
    return opensBody ? token + LOOP_GUARD : declared.has(token) && !isMember ? USER_PREFIX + token : token;
  });
}

function getDeclaredNames(tokens: string[]): Set<string> {
  const names = new Set<string>();
  let depth = 0;
  tokens.forEach((token, index) => {
    depth += token === '{' ? 1 : token === '}' ? -1 : 0;
    // After "var" comes "<private>".
    const name = DECLARATION_KEYWORDS.has(token) ? tokens[index + 1] : token === 'var' ? tokens[index + 4] : undefined;
    if (name && depth === 0) names.add(name);
  });
  return names;
}

function getTokenError(token: string, lookahead: string): string | undefined {
  if (token.startsWith(RESERVED_PREFIX)) return `names that begin with ${RESERVED_PREFIX} are the studio’s`;
  if (['@', 'enable', 'requires', 'diagnostic', 'override', 'workgroup', 'discard'].includes(token)) {
    return `“${lookahead.match(/^@?\w*/)![0]}” is not allowed in this code`;
  }
  return undefined;
}
