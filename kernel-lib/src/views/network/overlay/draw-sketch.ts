import { marks } from "../../shared/marks";
import { WORD_SIZE, type Sketch } from "./sketch";

/** Vega's marks for a sketch over the picture that starts at `top`. */
export function drawSketch({ shapes, words }: Sketch, top: number): object[] {
  const plain = { fill: "transparent", opacity: 1 };
  const paths = shapes.map((shape) => ({ ...plain, ...shape, strokeDash: shape.strokeDash ?? [] }));
  const texts = words.map((word) => ({ ...word, y: word.y + top }));
  return [
    marks("path", "mark", paths, { x: 0, y: top, strokeCap: "round" }),
    marks("text", "mark-name", texts, {
      align: "center",
      baseline: "middle",
      fontSize: WORD_SIZE,
      fontWeight: "bold",
    }),
  ];
}
