import { cumsum } from "d3-array";
import type { History } from "./history";

/**
 * Puts together histories that hold different series of one history, in its order and with the same
 * metrics and tags. The logs are those of the first.
 */
export function joinSeries(parts: readonly History[]): History {
  const [first] = parts;
  const offsets = [0, ...cumsum(parts, ({ length }) => length)];
  const length = offsets[parts.length];
  const joined = <Column extends Float64Array | Uint32Array | Uint8Array>(
    column: Column,
    read: (part: History) => ArrayLike<number>,
  ): Column => {
    parts.forEach((part, index) => column.set(read(part), offsets[index]));
    return column;
  };
  const coded = (read: (part: History) => Coded): Coded => {
    const texts = [...new Set(parts.flatMap((part) => read(part).texts))];
    const codeOf = new Map(texts.map((text, code) => [text, code]));
    const codes = joined(new Uint32Array(length), (part) => {
      const renumbered = read(part).texts.map((text) => codeOf.get(text) ?? 0);
      return read(part).codes.map((code) => renumbered[code]);
    });
    return { codes, texts };
  };
  const jobs = coded(({ job, jobids }) => ({ codes: job, texts: jobids }));
  const failuresOf = (metric: number): [number, string][] =>
    parts.flatMap(({ metrics }, index) =>
      [...(metrics[metric].failures ?? [])].map(([row, why]): [number, string] => [
        row + offsets[index],
        why,
      ]),
    );
  return {
    ...first,
    length,
    series: parts.flatMap(({ series }, index) =>
      series.map((one) => ({
        ...one,
        start: one.start + offsets[index],
        end: one.end + offsets[index],
      })),
    ),
    time: joined(new Float64Array(length), ({ time }) => time),
    job: jobs.codes,
    jobids: jobs.texts,
    metrics: first.metrics.map((metric, index) => ({
      ...metric,
      values: joined(new Float64Array(length), ({ metrics }) => metrics[index].values),
      ...(parts.some(({ metrics }) => metrics[index].failures) && {
        failures: new Map(failuresOf(index)),
      }),
    })),
    tags: first.tags?.map((tag, index) => ({
      ...tag,
      ...coded(({ tags }) => tags?.[index] ?? tag),
    })),
    ...(parts.some(({ failed }) => failed) && {
      failed: joined(new Uint8Array(length), ({ failed }) => failed ?? []),
    }),
  };
}

interface Coded {
  readonly codes: Uint32Array;
  readonly texts: readonly string[];
}
