// Label files to score against, for each picture.

import { between, linkedSetting } from "./linked";
import { collection, setting } from "./storage";

/** By a sample's name, or the id of one of the user's own pictures. */
export const labelFiles = collection<Blob[]>("labels");

/** The label of void pixels, which count in no score. */
export const ignoredLabel = linkedSetting(
  "ignore",
  setting<number | undefined>("ignoredLabel", undefined),
  between(0, 2 ** 32),
);
