import { SYNTHETIC_LABEL } from "./captions";
import type { Drawing, Surface } from "./drawing";
import { drawText, type TextStyle } from "./key";
import { NO_MARKS, type Part } from "./marks";
import { FONT_SIZE, inksOf, vegaConfig, type Theme } from "./theme";

export const FIGURE_PADDING = 6;

/** The parts of a figure, one under the other. */
export class Column {
  readonly width: number;
  readonly theme: Theme;
  /** The figure's description, a line each. */
  readonly words: string[] = [];
  top = 0;
  private readonly marks: object[] = [];

  constructor({ width, theme }: Surface) {
    this.width = Math.floor(width) - 2 * FIGURE_PADDING;
    this.theme = theme;
  }

  add<P extends Part>(part: P): P {
    this.marks.push(...part.marks);
    this.top += part.height;
    return part;
  }

  synthetic(): void {
    const fill = inksOf(this.theme).warning;
    this.write(SYNTHETIC_LABEL, { fill, fontSize: FONT_SIZE, fontWeight: "bold" });
  }

  heading(text: string): void {
    this.write(text, { fill: this.theme.text, fontSize: 14, fontWeight: "bold" });
  }

  note(text: string): void {
    this.write(text, { fill: this.theme.mutedText, fontSize: FONT_SIZE });
  }

  finish(): Drawing {
    const spec = {
      width: this.width,
      height: this.top,
      padding: FIGURE_PADDING,
      autosize: "none",
      config: vegaConfig(this.theme),
      marks: this.marks.filter((mark) => mark !== NO_MARKS),
    };
    return { language: "vega", spec, description: this.words.join("\n") };
  }

  private write(text: string, style: TextStyle): void {
    this.words.push(text);
    this.add(drawText(text, style, this.top, this.width));
  }
}
