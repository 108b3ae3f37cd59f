import type { LucideIcon } from "lucide-preact";
import { useId } from "preact/hooks";

export interface Alternative<T> {
  value: T;
  label: string;
  icon?: LucideIcon;
  /** The tooltip. */
  title?: string;
}

interface Props<T> {
  label: string;
  value: T;
  among: readonly Alternative<T>[];
  onChange: (value: NoInfer<T>) => void;
}

/** A few radio buttons, drawn as one bar. */
export function Choice<const T>({ label, value, among, onChange }: Props<T>) {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {among.map(({ icon: Icon, ...one }) => (
        <label key={one.label} class={Icon && "terse"} title={one.title}>
          <input
            type="radio"
            name={name}
            checked={one.value === value}
            onChange={() => onChange(one.value)}
          />
          {Icon && <Icon aria-hidden="true" />}
          <span class="words">{one.label}</span>
        </label>
      ))}
    </div>
  );
}

interface CheckProps {
  label: string;
  title?: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Check({ label, title, checked, onChange }: CheckProps) {
  return (
    <label class="check" title={title}>
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}
