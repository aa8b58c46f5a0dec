import { appliesTo, type Change, type Series } from "../../../fleet/history/history";
import { checkAxisTimes, framed, timeAxisLabels, type Part } from "../marks";
import type { FleetModel } from "./model";
import type { Period } from "./state";

/** The horizontal scale that the heatmap and the evolution share. */
export class Timeline {
  constructor(
    readonly period: Period,
    readonly left: number,
    readonly width: number,
  ) {}

  x(time: number): number {
    const [from, to] = this.period;
    return this.left + ((time - from) / (to - from)) * this.width;
  }

  time(x: number): number {
    const [from, to] = this.period;
    return from + ((x - this.left) / this.width) * (to - from);
  }

  shows(time: number): boolean {
    return time >= this.period[0] && time <= this.period[1];
  }

  drawAxis(top: number): Part {
    checkAxisTimes(this.period);
    const axis = {
      orient: "bottom",
      scale: "time",
      format: timeAxisLabels,
      tickCount: Math.max(Math.floor(this.width / 90), 2),
      labelOverlap: true,
      labelSeparation: 8,
      labelFlush: true,
      aria: false,
    };
    const scale = { name: "time", type: "utc", domain: this.period, range: "width" };
    const box = { left: this.left, top, width: this.width, height: 0 };
    return { marks: [framed(box, { scales: [scale], axes: [axis] })], height: 26 };
  }
}

/** The changes on screen that apply to any of the series. */
export function visibleChanges(
  { history }: FleetModel,
  timeline: Timeline,
  series: readonly Series[],
): Change[] {
  return history.changes.filter(
    (change) => timeline.shows(change.time) && series.some((one) => appliesTo(change, one)),
  );
}
