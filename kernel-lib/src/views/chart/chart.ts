import { FleetlensError, quote } from "../../core/error";
import { formatCount } from "../../core/format";
import { unknownName } from "../../core/names";
import { rejectUnknownOptions } from "../../core/options";
import { isMissing, textOf, timeOf, typeOf } from "../shared/cells";
import { pack } from "../shared/pack";
import type { View } from "../shared/view";
import type { Channel, ChartPayload, ChartPoint } from "./kind";

export type Mark = "bar" | "line" | "point" | "area" | "histogram";

/** A labelled line at a value of one axis or, with `to`, a shaded band. */
export interface Guide {
  readonly axis: "x" | "y";
  readonly at: number;
  readonly to?: number;
  readonly label: string;
}

/** Rows, or anything with the `columns` and `values` of a danfo DataFrame. */
export type ChartData =
  readonly object[] | { readonly columns: readonly string[]; readonly values: readonly unknown[] };

export interface ChartOptions {
  /** Default: "point". A histogram counts the values of `x`, and takes no `y`. */
  readonly mark?: Mark;
  /** A column of numbers, dates or text. Text keeps the order of the rows. */
  readonly x: string;
  readonly y?: string;
  /** A column whose values each get a colour. */
  readonly group?: string;
  readonly title?: string;
  readonly subtitle?: string;
  readonly xTitle?: string;
  readonly yTitle?: string;
  readonly guides?: readonly Guide[];
  /** Labels the chart as showing generated data. Pass `history.synthetic`. */
  readonly synthetic?: boolean;
}

const OPTIONS = "mark x y group title subtitle xTitle yTitle guides synthetic".split(" ");
const MARKS = ["point", "line", "bar", "area", "histogram"];
const MOST_POINTS = 100_000;

/**
 * A chart of two columns. Rows that lack either are left out.
 *
 * @example
 * await show(chart(frame, { mark: "bar", x: "node", y: "alarms" }));
 */
export function chart(data: ChartData, options: ChartOptions): View {
  rejectUnknownOptions(options, OPTIONS);
  const { mark = "point" } = options;
  if (!MARKS.includes(mark)) throw unknownName("mark", mark, MARKS);
  const yName = mark === "histogram" ? options.x : options.y;
  if (yName === undefined) throw new FleetlensError(`A ${mark} chart needs a column as y.`);

  const x = readAxis(data, options.x);
  const y = readAxis(data, yName);
  if (mark === "histogram" && x.type !== "number") {
    throw new FleetlensError(`A histogram needs numbers, and ${quote(options.x)} holds others.`);
  }
  const groups = options.group === undefined ? [] : readColumn(data, options.group);
  const points = x.values.flatMap((xValue, row): ChartPoint[] => {
    const yValue = y.values[row];
    return xValue === null || yValue === null ? [] : [[xValue, yValue, textOf(groups[row])]];
  });
  if (points.length > MOST_POINTS) {
    throw new FleetlensError(
      `A chart takes at most ${formatCount(MOST_POINTS)} rows, not ` +
        `${formatCount(points.length)}. Group or filter them first.`,
    );
  }
  const payload: ChartPayload = {
    kind: "chart",
    mark,
    title: options.title ?? "",
    subtitle: options.subtitle ?? "",
    synthetic: options.synthetic ?? false,
    x: { title: options.xTitle ?? options.x, type: x.type },
    y: { title: options.yTitle ?? (mark === "histogram" ? "count" : yName), type: y.type },
    ...(options.group !== undefined && { group: { title: options.group, type: "text" } }),
    points: pack(points),
    guides: options.guides ?? [],
  };
  return { payload };
}

function readColumn(data: ChartData, name: string): unknown[] {
  if ("columns" in data) {
    const index = data.columns.indexOf(name);
    if (index < 0) throw unknownName("column", name, data.columns);
    return data.values.map((row) => (row as unknown[])[index]);
  }
  if (data.length > 0 && !data.some((row) => name in row)) {
    throw unknownName("column", name, Object.keys(data[0]));
  }
  return data.map((row) => (row as Record<string, unknown>)[name]);
}

interface Axis {
  readonly type: Channel["type"];
  readonly values: readonly (number | string | null)[];
}

function readAxis(data: ChartData, name: string): Axis {
  // No axis reaches an infinite value.
  const cells = readColumn(data, name).map((cell) =>
    cell === Infinity || cell === -Infinity ? null : cell,
  );
  const type = typeOf(cells);
  const convert = { number: Number, time: timeOf, text: textOf }[type];
  return { type, values: cells.map((cell) => (isMissing(cell) ? null : convert(cell))) };
}
