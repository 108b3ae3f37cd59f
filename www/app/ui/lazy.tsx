import { signal } from "@preact/signals";
import type { ComponentType } from "preact";

import { report } from "../state/notices";

/** A component whose code is fetched when it is first shown. */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>) {
  const loaded = signal<ComponentType<Props>>();
  let loading: Promise<unknown> | undefined;
  return function Lazy(props: Props) {
    loading ??= load().then(
      (component) => (loaded.value = component),
      (error: unknown) => {
        loading = undefined;
        report(error, "This part of the page could not be loaded");
      },
    );
    const Loaded = loaded.value;
    return Loaded ? <Loaded {...props} /> : null;
  };
}
