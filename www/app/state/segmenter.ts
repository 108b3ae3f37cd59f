import { createSegmenter } from "cmmh";

/** The page's one pool of workers. It starts as soon as the page's script does. */
export const segmenter = createSegmenter();
