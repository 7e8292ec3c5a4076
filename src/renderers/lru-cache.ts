/** Holds at most `capacity` values, and disposes each one that it evicts. */
export class LruCache<Value extends { dispose(): void }> {
  /** Least recently used first. */
  private readonly values = new Map<string, Value>();
  private readonly capacity: number;

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  getOrCreate(key: string, createValue: () => Value): Value {
    const value = this.values.get(key) ?? createValue();
    this.values.delete(key);
    this.values.set(key, value);
    this.evictDownTo(this.capacity);
    return value;
  }

  dispose(): void {
    this.evictDownTo(0);
  }

  private evictDownTo(size: number): void {
    for (const [key, value] of this.values) {
      if (this.values.size <= size) return;
      this.values.delete(key);
      value.dispose();
    }
  }
}
