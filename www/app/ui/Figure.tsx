import { Download } from "lucide-preact";
import { useRef } from "preact/hooks";

import { attempt } from "../state/notices";
import { Button } from "./Button";
import { Canvas } from "./Canvas";
import { download } from "./download";
import { type Key, Legend } from "./Legend";
import { captioned, embedded, pngFile } from "./slides";

export interface FigureProps {
  title: string;
  /** The stem of the saved file's name. */
  name: string;
  legend?: Key;
}

/** A small map with a title and a button that saves it. */
export function MapFigure({ title, name, legend, image }: FigureProps & { image: ImageData }) {
  const figure = useRef<HTMLElement>(null);

  async function save() {
    const canvas = figure.current?.querySelector("canvas");
    if (!canvas) return;
    download(await pngFile(captioned(embedded(canvas, 640), title, legend)), `${name}.png`);
  }

  return (
    <figure class="figure" ref={figure}>
      <figcaption>
        {title}
        <Button
          icon={Download}
          look="quiet"
          label={`Save: ${title}`}
          onClick={() => attempt(save)}
        />
      </figcaption>
      <Canvas image={image} role="img" aria-label={title} />
      {legend && <Legend of={legend} />}
    </figure>
  );
}
