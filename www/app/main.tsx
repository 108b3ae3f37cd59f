import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";

import { render } from "preact";

import { prepareSite } from "../site/register";
import { App } from "./shell/App";
import { attempt } from "./state/notices";
import { busyWith } from "./state/resource";
import { followUrl } from "./state/url";

await prepareSite();
void attempt(() => busyWith(followUrl()), "The page could not start");
render(<App />, document.getElementById("app") as HTMLElement);
