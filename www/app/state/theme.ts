// The theme follows the system's until the user chooses one.

import { effect, signal } from "@preact/signals";

type Theme = "light" | "dark";

const KEY = "cmmh-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** A browser that blocks site data throws on any use of `localStorage`. */
function stored(theme?: Theme): Theme | undefined {
  try {
    if (theme) localStorage.setItem(KEY, theme);
    return (localStorage.getItem(KEY) as Theme | null) ?? undefined;
  } catch {
    return undefined;
  }
}

const preferred = (): Theme => stored() ?? (systemIsDark.matches ? "dark" : "light");

export const theme = signal(preferred());

systemIsDark.addEventListener("change", () => (theme.value = preferred()));
effect(() => void (document.documentElement.dataset.theme = theme.value));

export function switchTheme(): void {
  theme.value = theme.value === "dark" ? "light" : "dark";
  stored(theme.value);
}
