import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';

const EXECUTABLE_NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The browser that `$CHROMIUM` names, or else an installed Chrome or Chromium. */
export function findChromium(): string | undefined {
  return (
    process.env.CHROMIUM ||
    EXECUTABLE_NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ||
    undefined
  );
}

/** Returns the environment variables with which Dawn finds SwiftShader, Chromium's software Vulkan driver. */
export function getSwiftShaderEnvironment(chromium = findChromium()): Record<string, string> | undefined {
  if (!chromium || !existsSync(chromium)) return undefined;
  // Debian's `chromium` is a wrapper script outside the installation directory.
  const manifestPath = [dirname(realpathSync(chromium)), '/usr/lib/chromium', '/usr/lib64/chromium-browser']
    .map((directory) => join(directory, 'vk_swiftshader_icd.json'))
    .find(existsSync);
  if (!manifestPath) return undefined;
  const libraryPath = [dirname(manifestPath), process.env.LD_LIBRARY_PATH].filter(Boolean).join(delimiter);
  // The Vulkan loader's layers print warnings when XDG_RUNTIME_DIR is unset.
  const runtimeDirectory = process.env.XDG_RUNTIME_DIR ?? tmpdir();
  return { VK_ICD_FILENAMES: manifestPath, LD_LIBRARY_PATH: libraryPath, XDG_RUNTIME_DIR: runtimeDirectory };
}
