import type { Cells } from "../json-row";
import { fieldsOf, itemsOf, jsonResults, nodeCell, textOf } from "./json-results";
import type { ToolFormat } from "./tool-format";

/** `fio --output-format=json`, which names nodes only when it runs with `--client`. */
export const fio: ToolFormat = jsonResults({
  title: "fio",
  recognises: (start) => /"fio version"\s*:/.test(start),
  rowsOf({ timestamp, jobs, client_stats: clients }) {
    const copies = new Map<string, number>();
    return itemsOf(jobs ?? clients)
      .filter(({ jobname }) => jobname !== "All clients")
      .flatMap((job) => {
        // With `numjobs` and no `group_reporting`, each copy of a job is listed under its name.
        const key = JSON.stringify([job.hostname, job.jobname]);
        const copy = (copies.get(key) ?? 0) + 1;
        copies.set(key, copy);
        const error = Number(job.error ?? 0);
        return valuesOf(job, error !== 0).map((cells) => ({
          ...nodeCell(job.hostname),
          time: timestamp,
          "series:benchmark": textOf(job.jobname) + (copy > 1 ? ` #${copy}` : ""),
          ...cells,
          ...(error !== 0 && { value: null, "run:failure": `error ${error}` }),
        }));
      });
  },
});

function valuesOf(job: Cells, hasFailed: boolean): Cells[] {
  const used = ["read", "write", "trim"].filter((way) => Number(fieldsOf(job[way]).io_bytes) > 0);
  const meant = /write/.test(textOf(fieldsOf(job["job options"]).rw)) ? "write" : "read";
  return (used.length === 0 && hasFailed ? [meant] : used).flatMap((way) => {
    const { bw, iops, lat_ns: latency } = fieldsOf(job[way]);
    return [
      { metric: `${way}_bandwidth`, value: bw, unit: "KiB/s" },
      { metric: `${way}_iops`, value: iops, unit: "1/s" },
      { metric: `${way}_latency`, value: fieldsOf(latency).mean, unit: "ns" },
    ];
  });
}
