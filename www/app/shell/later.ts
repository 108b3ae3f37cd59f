// What the first screen does not need. As one module it shares one file with the rest of the page.
// Loaded one by one, these would split what they share into a dozen, each a request at the start.

export { InspectView } from "../inspect/InspectView";
export { Scores } from "../scores/Scores";
export { TeachView } from "../teach/TeachView";
export { TuneView } from "../tune/TuneView";
