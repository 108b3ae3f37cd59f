export { createWorkspace, type Workspace } from "./editing.js";
export { copyFile } from "./editing-files.js";
export type * from "./editing-types.js";
export { CmmhError, type ErrorCode } from "./errors.js";
export { exportResult } from "./export.js";
export type { FileUrls } from "./files.js";
export { formatSpecs, presetDocs } from "./generated/declarations.js";
export type { ObjectsFormat, ResultFormat, SelectionFormat } from "./generated/declarations.js";
export type {
  ErrorMaps,
  FormatSpec,
  GeneratedScene,
  Generation,
  Objective,
  Scores,
} from "./generated/types.js";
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
export type { Pixels, Source } from "./source.js";
export type { Frame, VideoSession, VideoSource } from "./video.js";
export { CmmhViewer, type ViewerEvents } from "./viewer/element.js";
export { configureViewers } from "./viewer/pool.js";
export { createTruth, findLabels, pairLabels, readLabels, writeLabels } from "./metrics.js";
export type { LabelOptions, Labels, Truth } from "./metrics.js";
export { createTuning, usuallyTuned } from "./tuning.js";
export type { Tuning, TuningControl, TuningSettings } from "./tuning.js";
export { createExample, generateScene } from "./tuning-example.js";
export type { Example, LabelledPicture } from "./tuning-example.js";
export { readParameters, writeParameters } from "./tuning-parameters.js";
