// Kept small, so that the wasm downloads and compiles while the rest of the page loads.

import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/layout.css";
import "./state/segmenter";

import { prepareSite } from "../site/register";

const [{ start }] = await Promise.all([import("./shell/start"), prepareSite()]);
start();
