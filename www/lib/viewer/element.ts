import type { CutoutOptions, Point, SelectionMode, Shape } from "../editing-types.js";
import { CmmhError, explain } from "../errors.js";
import type { SelectionFormat } from "../generated/declarations.js";
import type { Options, Settings } from "../options.js";
import type { Segment, Segmentation } from "../results.js";
import type { Session } from "../session.js";
import type { Source } from "../source.js";
import { isVideo, type Frame, VideoSession, type VideoSource } from "../video.js";
import {
  ATTRIBUTES,
  optionAttributes,
  optionsOf,
  reflectAttributes,
  takesObjects,
  viewsOf,
} from "./attributes.js";
import { buildParts, element, show, showPart } from "./parts.js";
import { Photograph } from "./photograph.js";
import { Picker } from "./picker.js";
import { joinPool, leavePool } from "./pool.js";
import { type Painter, paintVeil, sampled, type Scene, type View, VIEWS } from "./views.js";

/** The events of `<cmmh-viewer>`. All but `error` bubble. */
export interface ViewerEvents {
  /** The picture has been segmented, for the first time or under new options; or a video's frame has. */
  result: CustomEvent<Segmentation>;
  /** The user has selected a segment of the result, or cleared the selection. */
  selection: CustomEvent<Segment | null>;
  /** With `tool="object"`: the object has changed, or has been cleared. */
  object: CustomEvent<Shape | null>;
  error: CustomEvent<CmmhError>;
}

declare global {
  interface HTMLElementTagNameMap {
    "cmmh-viewer": CmmhViewer;
  }
}

type Listening<Options> = (<Type extends keyof ViewerEvents>(
  type: Type,
  listener: (this: CmmhViewer, event: ViewerEvents[Type]) => unknown,
  options?: boolean | Options,
) => void) &
  HTMLElement["addEventListener"];

/** The properties that stand for attributes, and the typed events. */
interface ViewerElement extends HTMLElement, Partial<Omit<Settings, keyof HTMLElement>> {
  src: string;
  alt: string;
  /** Of the picture, in CSS pixels: 0 if it is not given. The buttons lie below it. */
  width: number;
  height: number;
  loading: "" | "eager" | "lazy";
  tool: "" | "object" | "segment";
  views: string;
  view: "" | keyof typeof VIEWS;
  layer: number;
  preset: "" | NonNullable<Options["preset"]>;
  addEventListener: Listening<AddEventListenerOptions>;
  removeEventListener: Listening<EventListenerOptions>;
}

// A server has no HTMLElement, and must still be able to import this file.
const Base = (globalThis.HTMLElement ?? Object) as unknown as new () => ViewerElement;

/** `<cmmh-viewer src="photo.jpg">`: a picture's result, hypotheses and cost maps. */
export class CmmhViewer extends Base {
  static get observedAttributes(): string[] {
    return [...ATTRIBUTES, ...optionAttributes()];
  }

  static readonly #properties = [...reflectAttributes(this.prototype), "source", "options"];

  readonly #parts = buildParts(this);
  readonly #photograph = new Photograph(this, this.#parts);
  readonly #children = new MutationObserver(() => this.#followSource());
  readonly #watcher = new IntersectionObserver(
    (entries) => entries.some((entry) => entry.isIntersecting) && this.#start(),
    { rootMargin: "200px" },
  );
  #started = false;
  #source?: Source | VideoSource;
  /** The source that is shown: that one, or else the attribute, or else the image inside. */
  #followed?: Source | VideoSource;
  #options: Options = {};
  #updating?: AbortController;
  // Each of these is made from the one before, and `#update` fills in those that are missing.
  #opened?: Pick<Scene, "session" | "picture">;
  #scene?: Scene;
  #painter?: Painter;
  #selected: Segment | null = null;
  #picker?: Picker;

  constructor() {
    super();
    const { stage, slider } = this.#parts;
    slider.addEventListener("input", () => this.setAttribute("layer", slider.value));
    stage.addEventListener("click", (event) => this.#selectAt(event));
    stage.addEventListener("keydown", (event) => this.#selectByKey(event));
  }

  /**
   * Any picture that `segment` takes, or a video element or a stream, whose frames the viewer then
   * follows. It stands until `src` next changes.
   */
  get source(): Source | VideoSource | undefined {
    return this.#source;
  }
  set source(source: Source | VideoSource | undefined) {
    // The same canvas may have new pixels.
    [this.#source, this.#followed] = [source, undefined];
    this.#photograph.show(undefined);
    this.#close();
    this.#followSource();
    this.#schedule();
  }

  /** Options that take precedence over the attributes. */
  get options(): Options {
    return this.#options;
  }
  set options(options: Options) {
    this.#options = options;
    this.#scene = this.#painter = undefined;
    this.#schedule();
  }

  /** The latest result, unless the picture or an option has changed since. */
  get result(): Segmentation | undefined {
    return this.#scene?.result;
  }

  /** The open picture, for exports and intermediate results. The viewer closes it. */
  get session(): Session | undefined {
    return this.#opened?.session;
  }

  get selected(): Segment | null {
    return this.#selected;
  }

  /** With `tool="object"`: the object that has been taken, if any. */
  get object(): Shape | null {
    return this.#picker?.shape ?? null;
  }

  /** With `tool="object"`: clicks at points of the full-size picture, as the user would. */
  async selectObject(points: readonly Point[], mode: SelectionMode = "replace"): Promise<void> {
    return this.#readyPicker().select(points, mode);
  }

  /** With `tool="object"`: takes nothing. */
  async clearObject(): Promise<void> {
    return this.#readyPicker().clear();
  }

  /** With `tool="object"`: the object as a `mask` or a `cutout` PNG, at full size or cropped. */
  async exportObject(format: SelectionFormat, options?: CutoutOptions): Promise<File> {
    return this.#readyPicker().export(format, options);
  }

  /** @internal */
  connectedCallback(): void {
    // A property that was set before this class was defined hides the class's own.
    for (const name of CmmhViewer.#properties) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
    this.#children.observe(this, { childList: true, subtree: true, attributeFilter: ["src"] });
    this.#followSource();
    this.#arrange();
    if (this.getAttribute("loading") === "eager") this.#start();
    else this.#watcher.observe(this);
  }

  /** @internal */
  disconnectedCallback(): void {
    this.#watcher.disconnect();
    this.#children.disconnect();
    this.#started = false;
    this.#updating?.abort();
    this.#close();
    leavePool(this);
  }

  /** @internal */
  attributeChangedCallback(name: string, before: string | null, now: string | null): void {
    if (before === now) return;
    switch (name) {
      case "alt":
        return this.#describe();
      case "width":
      case "height":
        return this.#photograph.resize();
      case "layer":
        return this.#paint();
      case "loading":
        if (now === "eager" && this.isConnected) this.#start();
        return;
      case "src":
        this.source = undefined;
        return;
      case "tool":
        this.#closePicker();
        this.#select(null);
        this.#describe();
        this.#arrange();
        this.#painter = undefined;
        return this.#schedule();
      case "view":
      case "views":
        this.#arrange();
        this.#painter = undefined;
        return this.#schedule();
      default:
        this.#scene = this.#painter = undefined;
        this.#schedule();
    }
  }

  #followSource(): void {
    const source = this.#source ?? (this.src || this.#photograph.inner?.src || undefined);
    this.#describe();
    if (source !== this.#followed) {
      this.#followed = source;
      this.#close();
      this.#schedule();
    }
    this.#photograph.show(source);
  }

  /** Shows the controls that the attributes ask for, before there is a result, so that nothing moves. */
  #arrange(): void {
    let views;
    try {
      views = viewsOf(this);
    } catch {
      // The next update reports it.
      return;
    }
    const { tools, layer, legend } = this.#parts;
    const { hasLayers, hasLegend }: View = VIEWS[views.current];
    [tools.hidden, layer.hidden, legend.hidden] = [!takesObjects(this), !hasLayers, !hasLegend];
    this.#offer(views.offered, views.current);
  }

  #start(): void {
    this.#watcher.disconnect();
    this.#started = true;
    this.#schedule();
  }

  #allOptions(): Options {
    return { ...optionsOf(this), ...this.#options };
  }

  #readyPicker(): Picker {
    if (this.#picker) return this.#picker;
    throw new CmmhError("bad-input", 'the viewer needs tool="object", and its first result');
  }

  #closePicker(): void {
    const hadObject = this.object;
    this.#picker?.close();
    this.#picker = undefined;
    if (hadObject) this.#emit("object", null);
  }

  #close(): void {
    this.#closePicker();
    this.#opened?.session.close();
    this.#opened = this.#scene = this.#painter = undefined;
    this.#parts.status.textContent = "";
    this.#select(null);
  }

  /** The latest change wins, and several in a row make one update. */
  #schedule(): void {
    this.#updating?.abort();
    if (!this.#started) return;
    const { signal } = (this.#updating = new AbortController());
    queueMicrotask(async () => {
      if (signal.aborted) return;
      await this.#update(signal).catch((thrown) => signal.aborted || this.#fail(thrown));
      if (!signal.aborted) this.#parts.progress.hidden = true;
    });
  }

  /** Paints one frame after another. The object tool works on one frame, so with it that stays. */
  async #play(session: VideoSession, view: View, signal: AbortSignal): Promise<void> {
    const options = this.#allOptions();
    for (let result; !this.#picker && (result = await session.next({ ...options, signal }));) {
      const { picture } = result;
      const segments = await session.segments({ ...options, signal });
      const scene = { session, options, picture, result, segments, shown: result };
      const painter = await view.load({ ...scene, options: { ...options, signal } });
      signal.throwIfAborted();
      const track = (this.#scene?.result as Partial<Frame>).tracks?.[this.#selected?.label ?? 0];
      [this.#opened, this.#scene, this.#painter] = [{ session, picture }, scene, painter];
      this.#photograph.settle(session);
      // The selection follows its segment.
      const selected = segments[result.tracks.indexOf(track ?? 0) - 1] ?? null;
      this.#select(selected, Boolean(selected));
      this.#paint();
      this.#emit("result", result);
    }
  }

  #fail(thrown: unknown): void {
    const error = explain(thrown, "internal", "the viewer failed");
    this.#parts.status.textContent = `Could not segment the picture: ${error.message}`;
    this.#emit("error", error);
  }

  async #openPicker({ session }: Scene, signal: AbortSignal): Promise<Picker> {
    const options = () => this.#allOptions();
    const picker = await Picker.open(this.#parts, await joinPool(this), session, options, {
      onChange: (shape) => {
        this.#parts.status.textContent = this.#summary();
        this.#emit("object", shape);
      },
      onError: (thrown) => this.#picker === picker && this.#fail(thrown),
    });
    if (signal.aborted) picker.close();
    signal.throwIfAborted();
    return picker;
  }

  async #update(signal: AbortSignal): Promise<void> {
    const [{ current }, source] = [viewsOf(this), this.#followed];
    if (!source) return;

    const fresh = !this.#scene;
    if (fresh) this.#parts.progress.removeAttribute("value");
    this.#parts.progress.hidden = !fresh;
    this.#opened ??= await this.#open(source, signal);
    const scene = (this.#scene ??= await this.#segment(this.#opened, signal));
    if (fresh) this.#select(null);
    try {
      if (takesObjects(this)) this.#picker ??= await this.#openPicker(scene, signal);
      this.#parts.status.textContent = this.#summary();
      const painter = await VIEWS[current].load({
        ...scene,
        options: { ...scene.options, signal },
      });
      signal.throwIfAborted();
      this.#painter = painter;
      this.#paint();
    } finally {
      // A change of view cancels the painting, but the result still stands.
      if (fresh && this.#scene === scene) this.#emit("result", scene.result);
    }
    this.#parts.progress.hidden = true;
    if (scene.session instanceof VideoSession)
      await this.#play(scene.session, VIEWS[current], signal);
  }

  async #open(source: Source | VideoSource, signal: AbortSignal) {
    const pool = await joinPool(this, takesObjects(this));
    const session = await (isVideo(source)
      ? pool.openVideo(source, { signal })
      : pool.open(source, { signal }));
    try {
      // Outlines are one pixel wide, and would fade on a picture much larger than it is shown.
      const maxSide = Math.max(1024, Math.ceil(this.clientWidth * devicePixelRatio));
      const picture = await session.pixels({ maxSide, signal });
      this.#photograph.settle(session);
      show(this.#parts.canvas, picture);
      return { session, picture };
    } catch (thrown) {
      session.close();
      throw thrown;
    }
  }

  async #segment({ session, picture }: Pick<Scene, "session" | "picture">, signal: AbortSignal) {
    const options = this.#allOptions();
    const result = await session.segment({
      ...options,
      signal,
      onProgress: ({ fraction }) => (this.#parts.progress.value = fraction),
    });
    const segments = await session.segments({ ...options, signal });
    return { session, options, picture, result, segments, shown: sampled(result, picture) };
  }

  #offer(offered: (keyof typeof VIEWS)[], current: string): void {
    const { views } = this.#parts;
    views.hidden = offered.length < 2;
    const buttons = () => [...views.querySelectorAll("button")];
    // Buttons that stay keep the focus.
    if (String(buttons().map((button) => button.value)) !== String(offered)) {
      views.replaceChildren(
        ...offered.map((value) => element("button", { value }, VIEWS[value].title)),
      );
    }
    for (const button of buttons()) {
      button.setAttribute("aria-pressed", String(button.value === current));
      button.onclick = () => this.setAttribute("view", button.value);
    }
  }

  #paint(): void {
    if (!this.#painter || !this.#scene) return;
    const { canvas, slider, caption, low, high, status } = this.#parts;
    const { layers = 1, range } = this.#painter;
    // The slider clamps and rounds the attribute, and takes its middle if there is none.
    slider.max = String(layers - 1);
    slider.value = this.getAttribute("layer") ?? "";
    caption.textContent = `Hypothesis ${slider.valueAsNumber + 1} of ${layers}`;
    status.textContent = this.#summary();
    if (range) [low.textContent, high.textContent] = range.map((end) => String(+end.toFixed(2)));
    showPart(canvas, this.#painter.paint(slider.valueAsNumber), this.#scene, this.#painter.covers);
  }

  #describe(): void {
    const name = this.getAttribute("alt") ?? (this.#photograph.inner?.alt || "A segmented picture");
    this.#parts.stage.setAttribute("aria-label", name);
    const advice =
      this.getAttribute("tool") === "object"
        ? "The arrow keys move a cursor, and Enter takes the object under it."
        : "The arrow keys select its segments.";
    this.#parts.stage.setAttribute("aria-description", advice);
  }

  #summary(): string {
    if (this.#picker) {
      return this.object ? `${this.object.area.toLocaleString("en")} pixels` : "Pick an object";
    }
    const count = this.#scene?.result.count ?? 0;
    const shown = this.#painter?.counts?.[this.#parts.slider.valueAsNumber] ?? count;
    if (!this.#selected) return shown === 1 ? "1 segment" : `${shown} segments`;
    const { label, area } = this.#selected;
    return `Segment ${label} of ${count}, ${area.toLocaleString("en")} pixels`;
  }

  #selectAt({ clientX, clientY }: MouseEvent): void {
    if (!this.#scene || this.#picker) return;
    const { width, height, labels } = this.#scene.result;
    const box = this.#parts.canvas.getBoundingClientRect();
    const x = Math.min(width - 1, Math.floor(((clientX - box.left) / box.width) * width));
    const y = Math.min(height - 1, Math.floor(((clientY - box.top) / box.height) * height));
    const segment = this.#scene.segments[labels[y * width + x] - 1] ?? null;
    this.#select(segment === this.#selected ? null : segment);
  }

  #selectByKey(event: KeyboardEvent): void {
    if (this.#picker) return;
    const segments = this.#scene?.segments ?? [];
    const label = this.#selected?.label ?? 0;
    const chosen = {
      ArrowRight: segments[label % segments.length],
      ArrowLeft: segments.at(Math.max(label, 1) - 2),
      Escape: this.#selected ? null : undefined,
    }[event.key];
    if (chosen === undefined) return;
    event.preventDefault();
    this.#select(chosen);
  }

  #select(segment: Segment | null, isSameTrack = false): void {
    if (segment === this.#selected) return;
    this.#selected = segment;
    const { veil, status } = this.#parts;
    veil.hidden = !segment;
    if (segment && this.#scene) show(veil, paintVeil(this.#scene.shown, segment.label));
    status.textContent = this.#scene ? this.#summary() : "";
    if (!isSameTrack) this.#emit("selection", segment);
  }

  #emit<Type extends keyof ViewerEvents>(type: Type, detail: ViewerEvents[Type]["detail"]): void {
    // An `error` that reached the window would be taken for an uncaught exception.
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: type !== "error" }));
  }
}

if (globalThis.customElements && !customElements.get("cmmh-viewer")) {
  customElements.define("cmmh-viewer", CmmhViewer);
}
