import { Vector3 } from 'three/src/math/Vector3.js';
import { lerp } from './scalars.ts';

/** A seeded pseudorandom generator: a Weyl sequence through a 32-bit integer hash. */
export class Random {
  private state: number;

  /** `seed` is a safe integer. */
  constructor(seed: number) {
    this.state = seed ^ Math.imul(seed / 2 ** 32, 0x85ebca6b);
  }

  /** Uniform in [`min`, `max`). */
  nextFloat(min = 0, max = 1): number {
    this.state = (this.state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return lerp(min, max, ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32);
  }

  nextLogUniform(min: number, max: number): number {
    return min * (max / min) ** this.nextFloat();
  }

  /** Uniform in 0 … `count` − 1. */
  nextIndex(count: number): number {
    return Math.floor(this.nextFloat(0, count));
  }

  nextBoolean(probability = 0.5): boolean {
    return this.nextFloat() < probability;
  }

  nextSign(): number {
    return this.nextBoolean() ? 1 : -1;
  }

  /** Normally distributed, with mean 0. */
  nextGaussian(deviation = 1): number {
    return deviation * Math.sqrt(-2 * Math.log(1 - this.nextFloat())) * Math.cos(2 * Math.PI * this.nextFloat());
  }

  nextDirection(): Vector3 {
    return new Vector3(this.nextGaussian(), this.nextGaussian(), this.nextGaussian()).normalize();
  }

  pickElement<Element>(elements: readonly Element[]): Element {
    return elements[this.nextIndex(elements.length)]!;
  }

  /** An independent generator, for a task whose use of random numbers must not affect other tasks. */
  createChild(): Random {
    return new Random(this.nextIndex(2 ** 32));
  }
}
