import { Fold } from "../ui/Fold";
import { lazy } from "../ui/lazy";

const Scores = lazy(async () => (await import("../shell/later")).Scores);

export function ScoresFold() {
  return (
    <Fold title="Scores" note="against labels">
      <Scores />
    </Fold>
  );
}
