import { checkArgument } from "../../core/arguments";
import { aStanding, type ClusterStanding, type Standing } from "../told/standing";

type Sample = readonly [labels: Readonly<Record<string, string | boolean>>, value: number];

/** The text that node_exporter's textfile collector reads. */
export function prometheusText(standing: Standing): string {
  checkArgument("prometheusText", standing, aStanding);
  const { open, clusters, synthetic } = standing;
  const gauge = (name: string, help: string, samples: readonly Sample[]): string[] => [
    `# HELP fleetlens_${name} ${help}`,
    `# TYPE fleetlens_${name} gauge`,
    ...samples.map(
      ([own, value]) => `fleetlens_${name}{${labels({ ...own, synthetic })}} ${value}`,
    ),
  ];
  const ofClusters = (value: (cluster: ClusterStanding) => number): Sample[] =>
    clusters.map((one) => [{ cluster: one.cluster }, value(one)]);
  const nodes = open.flatMap(({ alert, cluster, severity, kind, ...one }) => {
    const quiet = new Set(one.acknowledgedNodes);
    return one.nodes.map((node): Sample => {
      return [{ cluster, node, alert, severity, kind, acknowledged: quiet.has(node) }, 1];
    });
  });
  // Zeros are written too, so that no alerts differ from no data.
  const counts = clusters.flatMap(({ cluster }) =>
    ["fault", "notice"].flatMap((severity) => {
      const own = open.filter((one) => one.cluster === cluster && one.severity === severity);
      return [false, true].map((acknowledged): Sample => {
        const { length } = own.filter((one) => Boolean(one.acknowledged) === acknowledged);
        return [{ cluster, severity, acknowledged }, length];
      });
    }),
  );
  return [
    ...gauge("alerts_open", "The number of open alerts.", counts),
    ...gauge("node_alert", "1 for each node of an open alert.", nodes),
    ...gauge(
      "last_measurement_timestamp_seconds",
      "The time of the cluster's last measurement.",
      ofClusters(({ latest }) => +latest / 1000),
    ),
    ...gauge(
      "nodes_measured",
      "The nodes in the data that was read.",
      ofClusters((one) => one.nodes),
    ),
    ...gauge(
      "nodes_judged",
      "The nodes that have had a run judged.",
      ofClusters(({ judged }) => judged),
    ),
    "",
  ].join("\n");
}

function labels(values: Sample[0]): string {
  const escaped = (text: string): string => text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  return Object.entries(values)
    .map(([name, value]) => `${name}="${escaped(String(value))}"`)
    .join(",");
}
