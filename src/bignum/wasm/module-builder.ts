// Assembles a WebAssembly module over an imported memory. As in TSL, an expression is a value, and a statement appends
// itself to the function that is being defined.

/** Nested bytes in postfix order: operands precede their opcode. */
export type Bytecode = number | readonly Bytecode[];

export const I32 = 0x7f;
const V128 = 0x7b;
type ValueType = typeof I32 | typeof V128;

/** The expression that reads a local variable or a parameter. */
export type Local = readonly [opcode: number, index: Bytecode];

/** Emits a call. Every function takes i32 parameters and has no result. */
export type WasmFunction = ((...parameters: Bytecode[]) => void) & { index: number };

const PAGE_BYTES = 2 ** 16;
export const CACHE_LINE_BYTES = 128;

/** Function type n has n parameters. */
const MAX_PARAMETER_COUNT = 5;

export function encodeUnsigned(value: number): Bytecode {
  return value < 0x80 ? value : [(value & 0x7f) | 0x80, encodeUnsigned(value >>> 7)];
}

function flatten(code: Bytecode, bytes: number[] = []): number[] {
  if (typeof code === 'number') bytes.push(code);
  else for (const part of code) flatten(part, bytes);
  return bytes;
}

const encodeVector = (items: Bytecode[]): Bytecode => [encodeUnsigned(items.length), items];
const encodeName = (text: string): Bytecode => encodeVector([...new TextEncoder().encode(text)]);
const encodeSection = (id: number, items: Bytecode[]): Bytecode => [id, encodeVector(flatten(encodeVector(items)))];

interface FunctionDefinition {
  builder: ModuleBuilder;
  parameterCount: number;
  localTypes: ValueType[];
  statements: Bytecode[];
}

let currentFunction: FunctionDefinition;

/** The module of the function that is being defined. */
export const getCurrentModule = (): ModuleBuilder => currentFunction.builder;

export function emit(...code: Bytecode[]): void {
  currentFunction.statements.push(code);
}

/** Evaluates `value` once, into a new local variable. */
export function declareLocal(value: Bytecode, type: ValueType = V128): Local {
  const local: Local = [0x20, encodeUnsigned(currentFunction.parameterCount + currentFunction.localTypes.length)];
  currentFunction.localTypes.push(type);
  assign(local, value);
  return local;
}

export const assign = ([, index]: Local, value: Bytecode): void => emit(value, 0x21, index);

export const emitReturn = (): void => emit(0x0f);

export function emitIf(condition: Bytecode, emitThen: () => void, emitElse?: () => void): void {
  emit(condition, 0x04, 0x40);
  emitThen();
  if (emitElse) emit(0x05);
  emitElse?.();
  emit(0x0b);
}

export function emitDoWhile(emitBody: () => void, condition: Bytecode): void {
  emit(0x03, 0x40);
  emitBody();
  emit(condition, 0x0d, 0, 0x0b);
}

export const emitWhile = (condition: Bytecode, emitBody: () => void): void =>
  emitIf(condition, () => emitDoWhile(emitBody, condition));

/** Calls the function whose `WasmFunction.index` is the value of `index`. */
export const emitIndirectCall = (index: Bytecode, ...parameters: Bytecode[]): void =>
  emit(parameters, index, 0x11, parameters.length, 0);

/** Can be posted to another thread if its memory is shared. */
export interface CompiledModule {
  module: WebAssembly.Module;
  memory: WebAssembly.Memory;
}

export type ModuleExports = Record<string, (...parameters: number[]) => void>;

export const instantiateModule = ({ module, memory }: CompiledModule): ModuleExports =>
  new WebAssembly.Instance(module, { host: { memory } }).exports as ModuleExports;

export class ModuleBuilder {
  private readonly definitions: FunctionDefinition[] = [];
  private readonly functions = new Map<string, WasmFunction>();
  private readonly dataAddresses = new Map<string, number>();
  private readonly dataByAddress = new Map<number, ArrayLike<number>>();
  private byteLength = 0;

  /** Returns the address of `byteLength` zeroed bytes. */
  allocate(byteLength: number, alignment: number = CACHE_LINE_BYTES): number {
    const address = Math.ceil(this.byteLength / alignment) * alignment;
    this.byteLength = address + byteLength;
    return address;
  }

  /** Returns the address of the f64 constants called `name`. The first call for a name creates them. */
  defineData(name: string, createValues: () => ArrayLike<number>): number {
    return this.dataAddresses.getOrInsertComputed(name, () => {
      const values = createValues();
      const address = this.allocate(8 * values.length, 16);
      this.dataByAddress.set(address, values);
      return address;
    });
  }

  /** Returns the exported function called `name`. The first call for a name runs `emitBody`, which may recurse. */
  defineFunction(
    name: string,
    emitBody: (...parameters: Local[]) => void,
    parameterCount: number = emitBody.length,
  ): WasmFunction {
    if (!this.functions.has(name)) {
      const outerFunction = currentFunction;
      currentFunction = { builder: this, parameterCount, localTypes: [], statements: [] };
      const index = this.definitions.push(currentFunction) - 1;
      const call = (...parameters: Bytecode[]): void => emit(parameters, 0x10, encodeUnsigned(index));
      this.functions.set(name, Object.assign(call, { index }));
      emitBody(...Array.from({ length: parameterCount }, (_, parameterIndex): Local => [0x20, parameterIndex]));
      currentFunction = outerFunction;
    }
    return this.functions.get(name)!;
  }

  compile(isShared: boolean): CompiledModule {
    const { pageCount } = this;
    const memory = new WebAssembly.Memory({ initial: pageCount, maximum: pageCount, shared: isShared });
    for (const [address, values] of this.dataByAddress) new Float64Array(memory.buffer).set(values, address / 8);
    return { module: new WebAssembly.Module(this.encode(isShared)), memory };
  }

  encode(isShared: boolean): Uint8Array<ArrayBuffer> {
    const { definitions, pageCount } = this;
    const types = Array.from({ length: MAX_PARAMETER_COUNT + 1 }, (_, count) => Array<number>(count).fill(I32));
    const memoryType = [isShared ? 0x03 : 0x01, encodeUnsigned(pageCount), encodeUnsigned(pageCount)];
    const encodeBody = ({ localTypes, statements }: FunctionDefinition): Bytecode =>
      encodeVector(flatten([encodeVector(localTypes.map((type) => [1, type])), statements, 0x0b]));
    // prettier-ignore
    const bytes = flatten([
      [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
      encodeSection(1, types.map((parameters) => [0x60, encodeVector(parameters), 0])),
      encodeSection(2, [[encodeName('host'), encodeName('memory'), 0x02, memoryType]]),
      encodeSection(3, definitions.map(({ parameterCount }) => parameterCount)),
      encodeSection(4, [[0x70, 0x00, encodeUnsigned(definitions.length)]]),
      encodeSection(7, [...this.functions].map(([name, { index }]) => [encodeName(name), 0x00, encodeUnsigned(index)])),
      encodeSection(9, [[0x00, 0x41, 0, 0x0b, encodeVector(definitions.map((_, index) => encodeUnsigned(index)))]]),
      encodeSection(10, definitions.map(encodeBody)),
    ]);
    return new Uint8Array(bytes);
  }

  private get pageCount(): number {
    return Math.ceil(this.byteLength / PAGE_BYTES);
  }
}
