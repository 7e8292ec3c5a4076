// The entry point of the child process. It starts its threads and the compile cache before it loads the renderers.
import { enableCompileCache, flushCompileCache } from 'node:module';
import { startDriverWarmUp } from './driver-warm-up.ts';
import type * as GpuJobModule from './gpu-job.ts';
import { startParentWatchdog } from './parent-watchdog.ts';
import { resolveSibling } from './sibling-module.ts';

// The gain is measured only with Vulkan.
if (process.platform === 'linux') startDriverWarmUp();
startParentWatchdog();
enableCompileCache();
// The module is a bundle of its own, because one file loads faster than the 70 chunks that it would share.
const { serveJobs, sendFailure }: typeof GpuJobModule = await import(/* @vite-ignore */ resolveSibling('gpu-job').href);
// Node writes the cache on exit, which a killed process does not reach.
flushCompileCache();
process.on('uncaughtException', sendFailure);
if (process.connected) await serveJobs(process.argv[2]).catch(sendFailure);
