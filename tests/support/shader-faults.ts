/** Valid WGSL that no pipeline can be built from: its array exceeds the limit on private memory. */
export const OVERSIZED_FUNCTION = `var<private> table: array<vec4f, 60000>;
fn estimate(p: vec3f) -> f32 { table[i32(p.x)].x = p.y; return length(p) - table[i32(p.z)].x; }`;

/** Runs in the page: every later shader with `stageAttribute`, such as `@compute`, names the undefined `injected_fault`. */
export function corruptShaders(stageAttribute) {
  const { createShaderModule } = GPUDevice.prototype;
  GPUDevice.prototype.createShaderModule = function ({ code, ...descriptor }) {
    const fault = code.includes(stageAttribute) ? '\nconst fault = injected_fault;' : '';
    return createShaderModule.call(this, { ...descriptor, code: code + fault });
  };
}
