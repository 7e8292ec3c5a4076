/** The props of an editor that a Leva plugin wraps. */
export interface EditorProps<Value> {
  value: Value;
  /** Changes made in one drag are one undo step. An invalid value is reported and changes nothing. */
  onChange(value: Value): void;
}
