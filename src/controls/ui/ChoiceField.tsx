import type { ComponentProps, ReactNode } from 'react';

interface ChoiceFieldProps<Id extends string> extends Pick<ComponentProps<'select'>, 'disabled' | 'title'> {
  label: string;
  /** The label of each choice. */
  options: Record<Id, string>;
  value: Id;
  onChange(value: Id): void;
}

export function ChoiceField<Id extends string>({
  label,
  options,
  value,
  onChange,
  ...rest
}: ChoiceFieldProps<Id>): ReactNode {
  return (
    <select
      className="field"
      aria-label={label}
      title={label}
      value={value}
      {...rest}
      onChange={({ target }) => onChange(target.value as Id)}
    >
      {Object.entries<string>(options).map(([id, text]) => (
        <option key={id} value={id}>
          {text}
        </option>
      ))}
    </select>
  );
}
