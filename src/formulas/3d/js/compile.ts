// Compiles code that is written for `Operations` to a JavaScript function of plain numbers. Its results are those of
// `cpuOperations` to the last bit, but it allocates no object for an intermediate value.
import {
  mapLeaves,
  type Bool,
  type BoundConstants,
  type Constant,
  type Real,
  type Vec3Tuple,
  type Vector,
} from '../operations.ts';
import { createJsOperations, type JsOperations } from './operations.ts';
import { JsBool, JsReal, JsScalar, JsVector, Program } from './values.ts';

/** `Bound` with a number for each `Real`, a tuple for each `Vector` and a boolean for each `Bool`. */
export type Plain<Bound> = Bound extends Vector
  ? Vec3Tuple
  : Bound extends Real
    ? number
    : Bound extends Bool
      ? boolean
      : { [Key in keyof Bound]: Plain<Bound[Key]> };

/** The leaves of a `C` in the order of `mapLeaves`. An object's changing layout would keep deoptimising the function. */
export type Packed<C> = Float64Array & { readonly unpacked?: C };

export function packConstants<C extends Constant>(constants: C): Packed<C> {
  const values: number[] = [];
  mapLeaves(constants, (leaf) => (typeof leaf === 'object' ? values.push(...leaf) : values.push(Number(leaf))));
  return new Float64Array(values);
}

/** Returns the structure of `template`, with values that read the packed argument `name`. */
function bindArgument(program: Program, template: Constant, name: string): unknown {
  let index = 0;
  const readReal = (): JsReal => new JsReal(program, `${name}[${index++}]`);
  return mapLeaves(template, (leaf) => {
    if (typeof leaf === 'object') return new JsVector(readReal);
    return typeof leaf === 'number' ? readReal() : new JsBool(program, `(${readReal().code} !== 0)`);
  });
}

function formatOutput(output: unknown): string {
  if (output instanceof JsScalar) return output.code;
  if (output instanceof JsVector) return formatOutput([output.x, output.y, output.z]);
  if (Array.isArray(output)) return `[${output.map(formatOutput).join()}]`;
  if (output === undefined) return 'undefined';
  const members = Object.entries(output as object).map(
    ([key, value]) => `${JSON.stringify(key)}:${formatOutput(value)}`,
  );
  return `{${members.join()}}`;
}

/** `body` runs once. Each argument of the compiled function has the structure of its template. */
export function compileFunction<Inputs extends Constant[], Output>(
  templates: [...Inputs],
  body: (operations: JsOperations, ...inputs: { [Index in keyof Inputs]: BoundConstants<Inputs[Index]> }) => Output,
): (...inputs: { [Index in keyof Inputs]: Packed<Inputs[Index]> }) => Plain<Output> {
  const program = new Program();
  const names = templates.map((_, index) => `input${index}`);
  const inputs = templates.map((template, index) => bindArgument(program, template, names[index]!));
  const output = formatOutput(body(createJsOperations(program), ...(inputs as never)));
  const source = `return (${names.join()}) => {\n${program.statements.join('\n')}\nreturn ${output};\n};`;
  const importNames = program.imports.map((_, index) => `import${index}`);
  return new Function(...importNames, source)(...program.imports);
}
