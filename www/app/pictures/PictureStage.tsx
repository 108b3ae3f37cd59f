import type { Box } from "cmmh";
import { useEffect, useMemo, useState } from "preact/hooks";

import { Raster } from "../stage/layers";
import { Stage, type StageProps } from "../stage/Stage";
import { placeOf, type Point, useRestedView, useView, visibleBox } from "../stage/view";
import { report } from "../state/notices";
import { type Opened, opened, pointer } from "../state/pictures";
import { mode, step } from "../state/route";
import { stemOf } from "../ui/download";

const NO_PICTURE = { width: 3, height: 2 };

/** The photograph. Where its overview is too coarse, the visible part is fetched at full sharpness. */
function Photo({ of: { session, photo } }: { of: Opened }) {
  const [view, rested] = [useView(), useRestedView()];
  const [sharp, setSharp] = useState<{ box: Box; image: ImageData }>();

  useEffect(() => {
    const needed = Math.min(session.width, rested.placed.width * rested.ratio);
    if (needed <= photo.width) return setSharp(undefined);
    const fetching = new AbortController();
    const box = visibleBox(rested, session);
    const maxSide = Math.ceil(Math.max(box.width, box.height) * rested.scale * rested.ratio);
    session
      .pixels({ box, maxSide, signal: fetching.signal })
      .then((image) => setSharp({ box, image }), report);
    return () => fetching.abort();
  }, [rested]);

  return (
    <>
      <Raster image={photo} />
      {sharp && <Raster image={sharp.image} place={placeOf(view, session, sharp.box)} />}
    </>
  );
}

/** The name under which a figure of the open picture is saved. */
export function figureName(title: string): string {
  const words = title.toLowerCase().match(/[a-z0-9]+/g) ?? [];
  const place = mode.value === "teach" ? [step.value ? `step-${step.value}` : "overview"] : [];
  return [stemOf(opened.value?.name ?? "picture"), ...place, ...words].join("-");
}

function hasTransparency({ data }: ImageData): boolean {
  for (let alpha = 3; alpha < data.length; alpha += 4) if (data[alpha] < 255) return true;
  return false;
}

function follow(point: Point | undefined) {
  pointer.value = point;
}

/** A stage with the open photograph as its lowest layer. It keeps `pointer` up to date. */
export function PictureStage({
  children,
  ...props
}: Omit<StageProps, "size" | "name" | "onPoint">) {
  const picture = opened.value;
  const [session, { width, height }] = [picture?.session, picture?.session ?? NO_PICTURE];
  const size = useMemo(() => ({ width, height }), [session, width, height]);
  const isTransparent = useMemo(() => picture && hasTransparency(picture.photo), [session]);
  useEffect(() => () => follow(undefined), [session]);
  return (
    <Stage
      size={size}
      name={figureName(props.title)}
      isTransparent={isTransparent}
      onPoint={follow}
      {...props}
    >
      {picture && (
        <>
          <Photo key={picture.key} of={picture} />
          {children}
        </>
      )}
    </Stage>
  );
}
