// What `tool="object"` adds to a viewer: taking an object by clicks.

import { createWorkspace, Workspace } from "../editing.js";
import type { CutoutOptions, Point, SelectionMode, Shape, WorkPicture } from "../editing-types.js";
import type { SelectionFormat } from "../generated/declarations.js";
import type { Options } from "../options.js";
import type { Segmenter } from "../segmenter.js";
import type { Session } from "../session.js";
import type { Parts } from "./parts.js";

/** How far an arrow key moves the cursor, as a share of the picture's width. */
const KEY_STEP = 1 / 40;
const ARROWS: Record<string, Point> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
/** The radius of a click's marker, in CSS pixels. */
const MARKER = 7;

interface Listeners {
  onChange(shape: Shape | null): void;
  onError(thrown: unknown): void;
}

/** @internal The object in one open picture. */
export class Picker {
  readonly #listening = new AbortController();
  #subtracts = false;
  #cursor?: Point;
  #preview?: Shape;
  /** The place whose preview is wanted next. One is worked out at a time. */
  #hovered?: [Point, SelectionMode];
  #isPreviewing = false;

  private constructor(
    private readonly parts: Parts,
    private readonly work: Workspace,
    private readonly id: number,
    private readonly session: Session,
    private readonly options: () => Options,
    private readonly listeners: Listeners,
  ) {
    const { stage, add, subtract, undo, clear } = parts;
    const on = <Type extends keyof HTMLElementEventMap>(
      target: HTMLElement,
      type: Type,
      listener: (event: HTMLElementEventMap[Type]) => void,
    ) => target.addEventListener(type, listener, { signal: this.#listening.signal });

    on(stage, "click", (event) => this.#click(this.#pointOf(event), this.#modeOf(event)));
    on(stage, "contextmenu", (event) => {
      event.preventDefault();
      this.#click(this.#pointOf(event), "subtract");
    });
    on(stage, "pointermove", (event) => {
      if (event.pointerType !== "touch")
        void this.#hover([this.#pointOf(event), this.#modeOf(event)]);
    });
    on(stage, "pointerleave", () => void this.#hover(undefined));
    on(stage, "keydown", (event) => this.#press(event));
    on(stage, "blur", () => this.#moveCursor(undefined));
    on(add, "click", () => this.#chooseMode(false));
    on(subtract, "click", () => this.#chooseMode(true));
    on(undo, "click", () => void work.undo().catch(listeners.onError));
    on(clear, "click", () => void this.clear().catch(listeners.onError));

    let shape = this.shape;
    work.subscribe(() => {
      this.#preview = undefined;
      this.#draw();
      if (shape !== this.shape) listeners.onChange((shape = this.shape));
    });
    this.#chooseMode(false);
  }

  static async open(
    parts: Parts,
    segmenter: Segmenter,
    session: Session,
    options: () => Options,
    listeners: Listeners,
  ): Promise<Picker> {
    const work = await createWorkspace(segmenter);
    const id = await Workspace.addOpen(work, session);
    return new Picker(parts, work, id, session, options, listeners);
  }

  get #picture(): WorkPicture {
    return this.work.picture(this.id);
  }

  get shape(): Shape | null {
    return this.#picture.selection.area > 0 ? this.#picture.selection : null;
  }

  select(points: readonly Point[], mode: SelectionMode): Promise<void> {
    return this.work.select(
      this.id,
      this.session,
      { tool: "object", points },
      mode,
      this.options(),
    );
  }

  clear(): Promise<void> {
    return this.work.clear(this.id);
  }

  export(format: SelectionFormat, options?: CutoutOptions): Promise<File> {
    return this.work.exportSelection(this.id, format, { ...options, session: this.session });
  }

  close(): void {
    this.#listening.abort();
    this.work.close();
    this.parts.undo.disabled = this.parts.clear.disabled = true;
    this.parts.marks.width = 0;
  }

  #modeOf({ altKey }: { altKey: boolean }): SelectionMode {
    return altKey || this.#subtracts ? "subtract" : "add";
  }

  #pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top, width } = this.parts.marks.getBoundingClientRect();
    const scale = this.session.width / width;
    return [(clientX - left) * scale, (clientY - top) * scale];
  }

  #chooseMode(subtracts: boolean): void {
    this.#subtracts = subtracts;
    this.#draw();
  }

  /** A click on an earlier click takes that back. */
  #click([x, y]: Point, mode: SelectionMode): void {
    const reach = (MARKER * this.session.width) / this.parts.marks.clientWidth;
    const index = this.#picture.clicks.findIndex((at) => Math.hypot(at.x - x, at.y - y) < reach);
    const edit =
      index < 0
        ? this.select([[x, y]], mode)
        : this.work.removeClick(this.id, this.session, index, this.options());
    edit.catch(this.listeners.onError);
  }

  #press(event: KeyboardEvent): void {
    const { width, height } = this.session;
    const [x, y] = this.#cursor ?? [width / 2, height / 2];
    if (event.key in ARROWS && !event.altKey) {
      const [across, down] = ARROWS[event.key]!.map((step) => step * KEY_STEP * width);
      const within = (at: number, side: number) => Math.min(Math.max(at, 0), side - 1);
      this.#moveCursor([within(x + across!, width), within(y + down!, height)]);
    } else if (event.key === "Enter" || event.key === " ") this.#click([x, y], this.#modeOf(event));
    else if (event.key === "Escape" && this.shape) this.clear().catch(this.listeners.onError);
    else return;
    event.preventDefault();
  }

  #moveCursor(to: Point | undefined): void {
    this.#cursor = to;
    void this.#hover(to && [to, this.#modeOf({ altKey: false })]);
  }

  async #hover(place: [Point, SelectionMode] | undefined): Promise<void> {
    this.#hovered = place;
    if (this.#isPreviewing) return;
    this.#isPreviewing = true;
    do {
      place = this.#hovered;
      const options = { ...this.options(), quick: true };
      // If the preview fails, so will the click, which says why.
      this.#preview =
        place &&
        (await this.work
          .preview(this.id, this.session, { tool: "object", points: [place[0]] }, place[1], options)
          .catch(() => undefined));
      if (!this.#listening.signal.aborted) this.#draw();
    } while (place !== this.#hovered);
    this.#isPreviewing = false;
  }

  #draw(): void {
    const { marks, canvas, add, subtract, undo, clear } = this.parts;
    add.setAttribute("aria-pressed", String(!this.#subtracts));
    subtract.setAttribute("aria-pressed", String(this.#subtracts));
    [undo.disabled, clear.disabled] = [!this.work.state.canUndo, !this.shape];

    const { width, height } = this.session;
    // Setting the size also clears the canvas.
    marks.width = Math.ceil((canvas.clientWidth || canvas.width) * devicePixelRatio);
    marks.height = Math.ceil((marks.width * height) / width);
    const pen = marks.getContext("2d")!;
    pen.scale(marks.width / width, marks.height / height);
    const pixel = (devicePixelRatio * width) / marks.width;
    const draw = (path: Path2D, fill: string, line: number) => {
      Object.assign(pen, { fillStyle: fill, strokeStyle: "#fff", lineWidth: line * pixel });
      pen.fill(path, "evenodd");
      pen.stroke(path);
    };
    const dot = ([x, y]: Point, fill: string) => {
      const path = new Path2D();
      path.arc(x, y, (MARKER - 1) * pixel, 0, 2 * Math.PI);
      draw(path, fill, 2);
    };

    if (this.shape) {
      pen.fillStyle = "#0009";
      pen.fill(new Path2D(`M0 0H${width}V${height}H0Z${this.shape.roughPath}`), "evenodd");
      draw(new Path2D(this.shape.roughPath), "#0000", 1.5);
    }
    if (this.#preview) draw(new Path2D(this.#preview.roughPath), this.shape ? "#fff1" : "#fff4", 1);
    for (const { x, y, isPositive } of this.#picture.clicks) {
      dot([x + 0.5, y + 0.5], isPositive ? "#2563eb" : "#dc2626");
    }
    if (this.#cursor) dot(this.#cursor, "#0006");
  }
}
