/**
 * The signature of a shader function, for `Fn`. Without a name, three numbers the functions across all shaders, so that
 * a rebuilt shader has different source and misses the driver's caches. `name` must be unique within a shader.
 */
export const createFunctionLayout = (
  name: string,
  inputs: Record<string, string>,
  type: string,
): { name: string; type: string; inputs: { name: string; type: string }[] } => ({
  name,
  type,
  inputs: Object.entries(inputs).map(([inputName, inputType]) => ({ name: inputName, type: inputType })),
});
