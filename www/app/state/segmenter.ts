import { createSegmenter } from "cmmh";

const linked = new URLSearchParams(location.hash.slice(1));

/** The page's one pool of workers. It starts as soon as the page's script does. */
export const segmenter = createSegmenter({
  preloadTools: true,
  // Only these two options can do away with the need for the weights.
  preloadWeights: !linked.has("preset") && !linked.has("contours"),
});
