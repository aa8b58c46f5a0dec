import { group } from "d3-array";
import type { Cells } from "../json-row";
import { NODE_LABELS, portRemover, tellingLabels } from "../series-labels";
import { fieldsOf, itemsOf, jsonResults, nodeCell, textOf } from "./json-results";
import type { ToolFormat } from "./tool-format";

/** A saved answer of `/api/v1/query_range` or `/api/v1/query`. */
export const prometheusAnswer: ToolFormat = jsonResults({
  title: "a Prometheus query",
  recognises: (start) =>
    /^\s*\{\s*"status"\s*:/.test(start) && /"(?:resultType|errorType)"\s*:/.test(start),
  rowsOf({ data, error, warnings, isPartial }, warn) {
    for (const text of [error, warnings].flat().map(textOf).filter(Boolean))
      warn(`The server said: ${JSON.stringify(text)}.`);
    if (isPartial === true) warn("The server said that the answer is partial.");
    const series = itemsOf(fieldsOf(data).result).map(({ metric, values, value }) => {
      const labels = new Map(
        Object.entries(fieldsOf(metric)).map(([key, it]) => [key, textOf(it)]),
      );
      const take = (key = ""): string => {
        const text = labels.get(key) ?? "";
        labels.delete(key);
        return text;
      };
      const node = take(NODE_LABELS.find((key) => labels.has(key)));
      const points: unknown[] = Array.isArray(values) ? values : [value];
      return {
        node,
        metric: take("__name__") || "value",
        cluster: take("cluster"),
        labels,
        points,
      };
    });
    const rivals = group(series, ({ cluster, node, metric }) => [cluster, node, metric].join("\n"));
    const keys = tellingLabels([...rivals.values()]);
    const withoutPort = portRemover(series.map(({ node }) => node));
    const hasClusters = series.every(({ cluster }) => cluster !== "");
    return series.flatMap(({ node, metric, cluster, labels, points }) => {
      const shared: Cells = {
        ...(hasClusters && { cluster }),
        ...nodeCell(withoutPort(node)),
        ...Object.fromEntries(keys.map((key) => [`series:${key}`, labels.get(key)])),
        metric,
      };
      return points
        .filter(Array.isArray)
        .map(([time, value]: unknown[]) => ({ ...shared, time, value }));
    });
  },
});
