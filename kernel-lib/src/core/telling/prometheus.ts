export type Labels = Readonly<Record<string, string | boolean>>;
export type Sample = readonly [labels: Labels, value: number];
export type Gauge = readonly [name: string, help: string, samples: readonly Sample[]];

/** Gauges as the text that node_exporter's textfile collector reads. Each sample also gets `shared`. */
export function gaugeText(gauges: readonly Gauge[], shared: Labels): string {
  return gauges
    .flatMap(([name, help, samples]) => [
      `# HELP fleetlens_${name} ${help}\n`,
      `# TYPE fleetlens_${name} gauge\n`,
      ...samples.map(
        ([own, value]) => `fleetlens_${name}{${labelText({ ...own, ...shared })}} ${value}\n`,
      ),
    ])
    .join("");
}

/** Zeros are written too, so that no alerts differ from no data. */
export function countsBySeverity(
  open: readonly { readonly severity: string; readonly acknowledged: object | null }[],
  labels: Labels = {},
): Sample[] {
  return ["fault", "notice"].flatMap((severity) =>
    [false, true].map((acknowledged): Sample => {
      const { length } = open.filter(
        (one) => one.severity === severity && Boolean(one.acknowledged) === acknowledged,
      );
      return [{ ...labels, severity, acknowledged }, length];
    }),
  );
}

function labelText(labels: Labels): string {
  const escaped = (text: string): string => text.replace(/[\\"]/g, "\\$&").replaceAll("\n", "\\n");
  return Object.entries(labels)
    .map(([name, value]) => `${name}="${escaped(String(value))}"`)
    .join(",");
}
