import type { LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";

export interface ButtonProps extends Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon"> {
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  look?: "primary" | "quiet";
  /** Whether a phone shows the icon alone. */
  terse?: boolean;
  /** The key that does the same, for the tooltip. */
  shortcut?: string;
  children?: ComponentChildren;
}

export function Button(props: ButtonProps) {
  const { icon: Icon, label, look, terse, shortcut, children, ...rest } = props;
  // Building an icon costs more than the rest of the button.
  const icon = useMemo(() => Icon && <Icon aria-hidden="true" />, [Icon]);
  const classes = ["button", look, terse && "terse", !children && "icon-only"];
  const name = label ?? (typeof children === "string" ? children : "");
  return (
    <button
      type="button"
      class={classes.filter(Boolean).join(" ")}
      aria-label={label}
      title={shortcut ? `${name} (${shortcut})` : label}
      {...rest}
    >
      {icon}
      {children && <span class="words">{children}</span>}
    </button>
  );
}
