// A page for the tests of `fractal-studio/react`. `showScene` takes the canvas's children as `[type, props, ...children]`.
import { Canvas } from '@react-three/fiber';
import { Component, createElement, StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { createRenderer, Fractal } from '../../../src/library/react/index.ts';

const root = createRoot(document.getElementById('root'), { onCaughtError() {} });
const gpuUsage = { pipelineCount: 0, storageBuffers: new Set() };

for (const method of ['createRenderPipeline', 'createComputePipeline', 'createComputePipelineAsync']) {
  const create = GPUDevice.prototype[method];
  GPUDevice.prototype[method] = function (descriptor) {
    gpuUsage.pipelineCount++;
    return create.call(this, descriptor);
  };
}
const [{ createBuffer }, { destroy }] = [GPUDevice.prototype, GPUBuffer.prototype];
GPUDevice.prototype.createBuffer = function (descriptor) {
  const buffer = createBuffer.call(this, descriptor);
  if (descriptor.usage & GPUBufferUsage.STORAGE && !(descriptor.usage & GPUBufferUsage.VERTEX))
    gpuUsage.storageBuffers.add(buffer);
  return buffer;
};
GPUBuffer.prototype.destroy = function () {
  gpuUsage.storageBuffers.delete(this);
  destroy.call(this);
};

class ErrorBoundary extends Component {
  state = {};
  static getDerivedStateFromError = ({ message }) => ({ message });
  render() {
    return this.state.message ?? this.props.children;
  }
}

const toElement = ([type, props, ...children]) =>
  createElement(type === 'Fractal' ? Fractal : type, props, ...children.map(toElement));

let three;
Object.assign(globalThis, {
  gpuUsage,
  showScene(children, camera) {
    const props = {
      gl: createRenderer,
      flat: true,
      frameloop: 'demand',
      camera,
      onCreated: (state) => (three = state),
    };
    root.render(toElement([StrictMode, {}, [ErrorBoundary, {}, [Canvas, props, ...children]]]));
  },
  readCanvas() {
    three?.gl.render(three.scene, three.camera);
    return three?.gl.domElement.toDataURL();
  },
});
