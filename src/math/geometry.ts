/** Dimensions in pixels. */
export interface Size {
  width: number;
  height: number;
}

/** A rectangle of pixels. `x` and `y` locate its top left corner. */
export interface Rect extends Size {
  x: number;
  y: number;
}
