import type { Exercise } from "./exercise";
import type { Ink, Plot, Point } from "./plot";

/** A lesson of the course: pure data, which figure.ts draws and the widget gives sliders. */
export interface Lesson<Name extends string = string> {
  readonly question: string;
  /** Whether it simulates measurements. */
  readonly synthetic: boolean;
  readonly controls: Readonly<Record<Name, Control>>;
  /** Runs at each step of a drag, and gives the same scene for the same values. */
  scene(values: Values<Name>): Scene<Name>;
  exercise(): Exercise;
}

export type Values<Name extends string = string> = Readonly<Record<Name, number>>;

/** A slider. */
export interface Control {
  readonly label: string;
  readonly min: number;
  readonly max: number;
  readonly step: number;
  readonly initial: number;
  /** The value in words, with its unit. Default: the bare number. */
  readonly format?: (value: number) => string;
}

export interface Scene<Name extends string = string> {
  /** Side by side where there is room. */
  readonly plots: readonly Plot[];
  readonly handles?: readonly Handle<Name>[];
  readonly readout: readonly Fact[];
}

/** A grip on a plot. It only sets controls, so whatever it does a slider can do too. */
export interface Handle<Name extends string = string> {
  readonly label: string;
  /** An index into the scene's plots. Default: the first. */
  readonly plot?: number;
  readonly at: Point;
  /** The control that follows the pointer across, and the one that follows it up and down. */
  readonly x?: Name;
  readonly y?: Name;
  /** The controls' values with the grip at a point. Default: the point's own coordinates. */
  readonly valuesAt?: (point: Point) => Point;
}

export interface Fact {
  readonly label: string;
  readonly value: string;
  readonly ink?: Ink;
}

export function initialValues({ controls }: Lesson): Values {
  return Object.fromEntries(Object.entries(controls).map(([name, { initial }]) => [name, initial]));
}

/** The nearest value that the control can take. */
export function snap({ min, max, step }: Control, value: number): number {
  const stepped = min + Math.round((value - min) / step) * step;
  return Number(Math.min(Math.max(stepped, min), max).toFixed(10));
}
