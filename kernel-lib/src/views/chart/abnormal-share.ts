import { checkArgument } from "../../core/arguments";
import { DAY } from "../../core/time/zones";
import { aResult, type Result } from "../../fleet/detect/detect";
import { chosenClusters } from "../../fleet/history/history";
import { describeShare, describeTest } from "../shared/captions";
import type { View } from "../shared/view";
import { chart } from "./chart";

/** The share of each day's scored measurements that are abnormal. */
export function abnormalShare(result: Result): View {
  checkArgument("abnormalShare", result, aResult);
  const { history, settings } = result;
  const days = new Map<number, { scored: number; abnormal: Map<string, number> }>();
  for (const { time, verdict, outlier } of result) {
    if (verdict === "unscored") continue;
    const start = Math.floor(time.getTime() / DAY) * DAY;
    const day = days.get(start) ?? { scored: 0, abnormal: new Map<string, number>() };
    days.set(start, day);
    day.scored++;
    const kind = outlier ? "logged outlier" : "not in the outlier log";
    day.abnormal.set(kind, (day.abnormal.get(kind) ?? 0) + Number(verdict !== "normal"));
  }
  const rows = [...days].flatMap(([start, { scored, abnormal }]) =>
    [...abnormal].map(([kind, count]) => ({
      day: new Date(start),
      share: (100 * count) / scored,
      abnormal: kind,
    })),
  );
  const clusters = chosenClusters(history, settings).join(", ");
  return chart(rows, {
    mark: "bar",
    x: "day",
    y: "share",
    group: "abnormal",
    title: `${clusters} · ${settings.metrics.join(" + ")} · ${describeTest(settings)}`,
    subtitle: describeShare(result.summary()),
    yTitle: "abnormal measurements (%)",
    synthetic: history.synthetic,
  });
}
