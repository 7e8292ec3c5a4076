/** Returns the element with the median `getValue`: the upper of the middle two, for an even count. */
export function selectMedian<Item>(items: Item[], getValue: (item: Item) => number): Item | undefined {
  return items.toSorted((a, b) => getValue(a) - getValue(b))[items.length >> 1];
}
