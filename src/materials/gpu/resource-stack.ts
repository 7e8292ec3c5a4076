/** A `DisposableStack` for resources that, like three's, have a `dispose` method instead of `Symbol.dispose`. */
export class ResourceStack extends DisposableStack {
  /** Returns `resource`, which is disposed with the stack, before the resources that were added earlier. */
  add<Resource extends { dispose(): void }>(resource: Resource): Resource {
    return this.adopt(resource, () => resource.dispose());
  }
}
