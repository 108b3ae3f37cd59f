export { createWorkspace, type Workspace } from "./editing.js";
export type * from "./editing-types.js";
export { CmmhError, type ErrorCode } from "./errors.js";
export { exportResult } from "./export.js";
export type { ObjectsFormat, ResultFormat, SelectionFormat } from "./export.js";
export type { FileUrls } from "./files.js";
export { optionSpecs, presets } from "./options.js";
export type {
  ContourMap,
  Control,
  Options,
  OptionSpec,
  Preset,
  Progress,
  SegmentOptions,
  Settings,
  Stage,
} from "./options.js";
export * from "./paint.js";
export type * from "./results.js";
export { createSegmenter, type Segmenter, type SegmenterOptions, type Stats } from "./segmenter.js";
export type { Session, ViewOptions } from "./session.js";
export type { Source } from "./source.js";
export { CmmhViewer, type ViewerEvents } from "./viewer/element.js";
export { configureViewers } from "./viewer/pool.js";
export { createTruth, pairLabels, readLabels } from "./metrics.js";
export type { ErrorMaps, Labels, Scores, Truth } from "./metrics.js";
export { createTuning, usuallyTuned } from "./tuning.js";
export type { Generation, Objective, Tuning, TuningControl, TuningSettings } from "./tuning.js";
export { createExample, generateScene } from "./tuning-example.js";
export type { Example, GeneratedScene, LabelledPicture } from "./tuning-example.js";
export { readParameters, writeParameters } from "./tuning-parameters.js";
