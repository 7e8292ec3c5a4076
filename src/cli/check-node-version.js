// Importing this module exits on an unsupported Node. It is JavaScript, because an old Node cannot run TypeScript.
const MIN_MAJOR_VERSION = 26;

if (Number.parseInt(process.versions.node) < MIN_MAJOR_VERSION) {
  console.error(
    `fractal-studio: Node ${MIN_MAJOR_VERSION} or newer is required, but this is Node ${process.versions.node}: install it from https://nodejs.org`,
  );
  process.exit(1);
}
