import { Pause, Play as PlayIcon } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";

import { isBusy } from "../state/resource";
import { Button } from "./Button";

interface Props {
  /** Milliseconds between frames. */
  every: number;
  isAtEnd: boolean;
  rewind: () => void;
  advance: () => void;
}

/** Steps through something until its end. A frame that is still being worked out is waited for. */
export function Play(props: Props) {
  const [isPlaying, setIsPlaying] = useState(false);
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    if (!isPlaying) return;
    const timer = setInterval(() => {
      if (latest.current.isAtEnd) setIsPlaying(false);
      else if (!isBusy.value) latest.current.advance();
    }, props.every);
    return () => clearInterval(timer);
  }, [isPlaying]);

  return (
    <Button
      icon={isPlaying ? Pause : PlayIcon}
      label={isPlaying ? "Pause" : "Play"}
      look="primary"
      onClick={() => {
        if (!isPlaying && props.isAtEnd) props.rewind();
        setIsPlaying(!isPlaying);
      }}
    />
  );
}
