import { render } from "preact";

import { attempt } from "../state/notices";
import { busyWith } from "../state/resource";
import { followUrl } from "../state/url";
import { App } from "./App";

/** Shows the page, at the view that the URL names. */
export function start(): void {
  void attempt(() => busyWith(followUrl()), "The page could not start");
  render(<App />, document.getElementById("app") as HTMLElement);
}
