// Preloaded into the command. While files named `loss-*` remain in the working directory, each new device deletes one,
// and is lost during its first read-back.
import { globSync, rmSync } from 'node:fs';
import { globals } from 'webgpu';

const { createBuffer } = globals.GPUDevice.prototype;
let hasSeenReadBack = false;

globals.GPUDevice.prototype.createBuffer = function (descriptor) {
  if (!hasSeenReadBack && descriptor.usage & globals.GPUBufferUsage.MAP_READ) {
    hasSeenReadBack = true;
    const [marker] = globSync('loss-*');
    if (marker) {
      rmSync(marker);
      queueMicrotask(() => this.destroy());
    }
  }
  return createBuffer.call(this, descriptor);
};
