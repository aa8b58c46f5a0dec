import type { Alert, Alerts, AlertSeries } from "../../fleet/alerts/alert";

const METRICS_OF_SILENCE = 8;

/** The series to plot for an alert. Silence is of no one metric, so it shows in those that are watched. */
export function shownSeries({ cluster, series }: Alert, { clusters }: Alerts): AlertSeries[] {
  const watched = clusters.find((one) => one.cluster === cluster)?.metrics ?? [];
  return series.flatMap((one) =>
    one.metric ? one : watched.slice(0, METRICS_OF_SILENCE).map((metric) => ({ ...one, metric })),
  );
}
