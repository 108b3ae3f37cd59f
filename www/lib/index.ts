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
