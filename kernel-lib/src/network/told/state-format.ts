import * as v from "valibot";
import { compressHostlist, fitsHostlist, tryHostlist } from "../../core/hostlist";
import {
  storedAcknowledgement,
  storedNames,
  storedOutboxes,
  storedSeverity,
  storedTime as time,
  type StateFormat,
} from "../../core/telling/state-format";
import { FINDING_KINDS } from "../health/finding";
import { emptyState, ENDINGS, HOLDS, type FabricState } from "./state";

interface PackedHosts {
  readonly hostlist: string;
  /** The names that a hostlist cannot hold. */
  readonly others: string[];
}

// The cables of a spine share their hosts, of which there may be thousands.
const packed = new WeakMap<readonly string[], PackedHosts>();

function packHosts(names: readonly string[]): PackedHosts {
  const hosts = packed.get(names) ?? {
    hostlist: compressHostlist(names.filter(fitsHostlist)),
    others: names.filter((name) => !fitsHostlist(name)),
  };
  packed.set(names, hosts);
  return hosts;
}

function unpackHosts(hosts: PackedHosts): readonly string[] {
  const names = [...tryHostlist(hosts.hostlist), ...hosts.others];
  packed.set(names, hosts);
  return names;
}

const end = v.object({
  node: v.string(),
  device: v.optional(v.string()),
  port: v.nullable(v.string()),
  id: v.string(),
});

const ends = v.strictTuple([end, end]);

const trouble = v.object({
  kind: v.picklist(FINDING_KINDS),
  severity: storedSeverity,
  ends,
  alsoGone: v.optional(v.array(ends)),
  hosts: v.pipe(v.object({ hostlist: v.string(), others: storedNames }), v.transform(unpackHosts)),
  evidence: v.string(),
  remedy: v.string(),
});

const event = v.object({
  alert: v.string(),
  time,
  type: v.picklist(["opened", "resolved"]),
  ...trouble.entries,
  cause: v.optional(v.picklist(ENDINGS)),
  reminder: v.optional(v.string()),
});

const finding = v.object({
  alert: v.string(),
  fabric: v.string(),
  trouble,
  since: time,
  beside: storedNames,
  bytesPerSecond: v.nullable(v.number()),
  calm: v.object({ since: time, watched: v.number(), until: time, longest: v.number() }),
  hold: v.nullable(v.picklist(HOLDS)),
  doubted: v.array(v.picklist(HOLDS)),
  ended: v.nullable(v.object({ time, cause: v.picklist(ENDINGS) })),
  told: v.boolean(),
  acknowledged: storedAcknowledgement,
  accepted: v.nullable(v.string()),
});

const lastRun = v.object({
  time,
  fabric: v.string(),
  switches: storedNames,
  scan: v.nullable(v.object({ time: v.string(), since: time })),
  lapses: storedNames,
});

export const FABRIC_STATE: StateFormat<FabricState> = {
  kind: "fabric",
  version: 1,
  schema: v.object({
    lastRun: v.nullable(lastRun),
    findings: v.array(finding),
    outlets: storedOutboxes(event),
  }),
  replacer: (key, value) => (key === "hosts" ? packHosts(value as string[]) : value),
  empty: emptyState,
};
