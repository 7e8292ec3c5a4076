import { launch, type Browser, type Viewport } from 'puppeteer-core';

const WEBGPU_PREFERENCES = { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true };

/** Puppeteer already disables updates and telemetry uploads. Without DNS, no other service can reach a host. */
const OFFLINE_PREFERENCES = {
  'network.dns.disabled': true,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'toolkit.telemetry.enabled': false,
  'dom.push.connection.enabled': false,
  'browser.region.network.url': '',
};

const LAUNCH_TIMEOUT = 120_000;

/** Starts Firefox with WebGPU on any adapter. */
export const launchFirefox = (
  executablePath: string,
  downloadDirectory: string,
  defaultViewport: Viewport,
): Promise<Browser> =>
  launch({
    browser: 'firefox',
    executablePath,
    defaultViewport,
    env: { ...process.env, LD_LIBRARY_PATH: '' },
    timeout: LAUNCH_TIMEOUT,
    // The default would end any wait after 3 minutes.
    protocolTimeout: 0,
    extraPrefsFirefox: {
      ...WEBGPU_PREFERENCES,
      ...OFFLINE_PREFERENCES,
      'browser.download.folderList': 2,
      'browser.download.dir': downloadDirectory,
      'browser.download.alwaysOpenPanel': false,
    },
  });
