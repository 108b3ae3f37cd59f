import { signal } from "@preact/signals";
import type { Labels } from "cmmh";

/** A picture with the user's own labels. */
export interface SentExample {
  name: string;
  picture: Blob;
  labels: Labels[];
}

/** The corrected segmentations that the Work view has sent to the tuning view. */
export const sentExamples = signal<readonly SentExample[]>([]);
