// docs/reference/methods.md taken literally: every reference is gathered and measured afresh. It
// shares no code with the library, which does the same in one pass.
import jStat from "jstat";

export interface Point {
  time: number;
  values: number[];
  marked: boolean;
}

export interface OracleSettings {
  window: number;
  keep: number;
  minHistory: number;
  confidence: number;
  sdFloor: number;
}

const UNSCORED = { verdict: "unscored", n: null, score: null };

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const meanOf = (points: Point[]) =>
  points[0].values.map((_, i) => sum(points.map(({ values }) => values[i])) / points.length);
const fisherTail = (f: number, d1: number, d2: number): number =>
  jStat.ibeta(d2 / (d2 + d1 * f), d2 / 2, d1 / 2);

/** The earliest run that reaches `point`, cut after it. A marked point counts as unmarked here. */
function runUpTo(point: Point, series: Point[], changes: number[], keep: number) {
  const periodOf = ({ time }: Point) => changes.filter((change) => change <= time).length;
  const usable = series.filter((other) => other === point || !other.marked);
  for (let period = 0; ; period++) {
    const run = [
      ...usable.filter((other) => periodOf(other) === period),
      ...usable.filter((other) => periodOf(other) > period).slice(0, keep),
    ];
    if (run.includes(point)) return run.slice(0, run.indexOf(point) + 1);
  }
}

/** Judges a point of a series that has one metric or two. */
export function judge(point: Point, series: Point[], changes: number[], settings: OracleSettings) {
  const { window: r, keep, minHistory, confidence, sdFloor } = settings;
  const run = runUpTo(point, series, changes, keep);
  const reference = run.slice(0, -r);
  const n = reference.length;
  const p = point.values.length;
  if (n < Math.max(minHistory, p + 1) || (point.marked && r > 1)) return UNSCORED;

  const mean = meanOf(reference);
  const [dx, dy] = meanOf(run.slice(-r)).map((tested, i) => tested - mean[i]);
  const s = (i: number, j: number) =>
    sum(reference.map(({ values }) => (values[i] - mean[i]) * (values[j] - mean[j]))) / (n - 1);
  const distance =
    p === 1
      ? (dx / Math.max(Math.sqrt(s(0, 0)), sdFloor * Math.abs(mean[0]))) ** 2
      : (dx * dx * s(1, 1) - 2 * dx * dy * s(0, 1) + dy * dy * s(0, 0)) /
        (s(0, 0) * s(1, 1) - s(0, 1) ** 2);
  const likelihood = fisherTail(((n * r * (n - p)) / ((n + r) * (n - 1) * p)) * distance, p, n - p);
  const abnormal = p > 1 ? "anomalous" : dx > 0 ? "high" : "low";
  return {
    verdict: likelihood < 1 - confidence ? abnormal : "normal",
    n,
    score: (p > 1 ? 1 : Math.sign(dx)) * -Math.log(likelihood),
  };
}
