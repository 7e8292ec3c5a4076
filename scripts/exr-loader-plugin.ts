import { fileURLToPath } from 'node:url';
import type { Plugin } from 'vite';

const SPECIFIER = 'three/addons/loaders/EXRLoader.js';
export const EXR_LOADER_PATTERN = /three[\\/]examples[\\/]jsm[\\/]loaders[\\/]EXRLoader\.js/;

const UNZLIB_PATH = fileURLToPath(new URL('../src/formats/environment/verified-unzlib.ts', import.meta.url));

const PATCHES: Record<string, (code: string) => string> = {
  // It returns false when a Huffman code holds more values than its chunk. The caller ignores that and loops forever,
  // so one damaged byte of a PIZ or DWA file hangs the page.
  getCode: (code) =>
    code.replace(/function getCode\([^]*?getCodeReturn\.c = c;/, (body) =>
      body.replaceAll('return false;', "throw new Error( 'a chunk holds too many values' );"),
    ),
  // It ignores the checksum, so a damaged ZIP, PXR24 or DWA chunk decodes to wrong colours.
  unzlibSync: (code) =>
    code.replace(
      /^import \{ unzlibSync \} from .*/m,
      () => `import { unzlibAndVerify as unzlibSync } from ${JSON.stringify(UNZLIB_PATH)};`,
    ),
};

/** Makes three's EXR loader throw for damaged data, as OpenEXR does. */
export const exrLoaderPlugin: Plugin = {
  name: 'exr-loader-patches',
  transform: {
    filter: { id: EXR_LOADER_PATTERN },
    handler(source) {
      let code = source;
      for (const [functionName, applyPatch] of Object.entries(PATCHES)) {
        const patched = applyPatch(code);
        if (patched === code) this.error(`${functionName} has changed: update or remove its patch`);
        code = patched;
      }
      return { code, map: null };
    },
  },
  generateBundle() {
    // Only an external module keeps its specifier as its id.
    if (this.getModuleInfo(SPECIFIER)) this.error(`${SPECIFIER} must be bundled, or it is not patched`);
  },
};
