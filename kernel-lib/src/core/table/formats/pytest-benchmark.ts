import { fieldsOf, itemsOf, jsonResults, nodeCell, textOf } from "./json-results";
import type { ToolFormat } from "./tool-format";

/** `--benchmark-json` and `--benchmark-save`. The other statistics describe the rounds of one run. */
export const pytestBenchmark: ToolFormat = jsonResults({
  title: "pytest-benchmark",
  recognises: (start) => /"machine_info"\s*:/.test(start) && /"commit_info"\s*:/.test(start),
  rowsOf: ({ machine_info: machine, commit_info: commit, datetime, benchmarks }) =>
    itemsOf(benchmarks).map(({ fullname, name, stats }) => ({
      ...nodeCell(fieldsOf(machine).node),
      // Before version 5 it is in UTC, and does not say so.
      time: textOf(datetime).replace(/T[\d:.]+$/, "$&Z"),
      "series:benchmark": fullname ?? name,
      "tag:commit": textOf(fieldsOf(commit).id).replace(/^(?:unversioned|unknown)$/, ""),
      "min [s]": fieldsOf(stats).min,
      "median [s]": fieldsOf(stats).median,
      "mean [s]": fieldsOf(stats).mean,
    })),
});
