import { checkArgument } from "../../core/arguments";
import { countsBySeverity, gaugeText, type Sample } from "../../core/telling/prometheus";
import { aStanding, type ClusterStanding, type Standing } from "../told/standing";

/** The text that node_exporter's textfile collector reads. */
export function prometheusText(standing: Standing): string {
  checkArgument("prometheusText", standing, aStanding);
  const { open, clusters, synthetic } = standing;
  const ofClusters = (value: (cluster: ClusterStanding) => number): Sample[] =>
    clusters.map((one) => [{ cluster: one.cluster }, value(one)]);
  const nodes = open.flatMap(({ alert, cluster, severity, kind, ...one }) => {
    const quiet = new Set(one.acknowledgedNodes);
    return one.nodes.map((node): Sample => {
      return [{ cluster, node, alert, severity, kind, acknowledged: quiet.has(node) }, 1];
    });
  });
  const counts = clusters.flatMap(({ cluster }) =>
    countsBySeverity(
      open.filter((one) => one.cluster === cluster),
      { cluster },
    ),
  );
  return gaugeText(
    [
      ["alerts_open", "The number of open alerts.", counts],
      ["node_alert", "1 for each node of an open alert.", nodes],
      [
        "last_measurement_timestamp_seconds",
        "The time of the cluster's last measurement.",
        ofClusters(({ latest }) => +latest / 1000),
      ],
      ["nodes_measured", "The nodes in the data that was read.", ofClusters((one) => one.nodes)],
      ["nodes_judged", "The nodes that have had a run judged.", ofClusters((one) => one.judged)],
    ],
    { synthetic },
  );
}
