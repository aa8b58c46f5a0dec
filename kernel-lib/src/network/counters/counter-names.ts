import { simplified } from "../../core/table/roles";
import { limitOfMetric, PORT_COUNTERS, portTotal } from "./infiniband";
import type { Reading } from "./source";

type Describe = (value: number | bigint, unit?: string) => Omit<Reading, "node">;

/**
 * What a recorded counter's name tells: `power (W)` has a unit, `bytes_total` is a total in bytes,
 * and `PortXmitData` is InfiniBand's.
 */
export function counterNamed(name: string, isTotal: boolean): Describe {
  const known = PORT_COUNTERS.find(({ field, file }) =>
    [field, file].map(simplified).includes(simplified(name)),
  );
  if (known) return (value) => portTotal(known, value);

  const parts = /^(.{1,200}?) ?[([]([^()[\]]{1,40})[)\]]$/.exec(name);
  const bare = parts?.[1] ?? name;
  const counter = bare.replace(/(?<=.)[_ ]total$/i, "");
  const cumulative = isTotal || counter !== bare;
  const implied = cumulative ? /packets|bytes|errors/.exec(counter.toLowerCase())?.[0] : undefined;
  const limit = limitOfMetric(name);
  return (value, unit) => ({
    counter,
    value,
    unit: unit ?? parts?.[2] ?? implied,
    cumulative,
    ...(Number(value) === limit && { saturated: true }),
  });
}
