import * as v from "valibot";
import {
  storedAcknowledgement,
  storedNames as names,
  storedOutboxes,
  storedSeverity as severity,
  storedTime as time,
  type StateFormat,
} from "../../core/telling/state-format";
import { circumstanceEntries } from "../account/circumstances-schema";
import { ALERT_KINDS } from "../alerts/alert";
import { alertMetricSchema } from "../alerts/metric-schema";
import { emptyState, type AlertState } from "./state";

const amount = v.nullable(v.number());
const kind = v.picklist(ALERT_KINDS);
const metrics = v.array(alertMetricSchema);

const member = v.object({
  node: v.string(),
  metrics: v.array(v.object({ name: v.string(), expected: amount })),
  since: time,
  seen: time,
  resolved: v.nullable(time),
  told: v.boolean(),
  acknowledged: storedAcknowledgement,
});

const toldAlert = v.object({
  alert: v.string(),
  severity,
  kind,
  cluster: v.string(),
  wholeCluster: v.boolean(),
  since: time,
  opened: time,
  metrics,
  ...circumstanceEntries,
  reason: v.string(),
  place: v.nullable(v.string()),
  synthetic: v.boolean(),
  basis: v.nullable(v.object({ before: time, values: v.number(), nodes: v.number() })),
  doubted: v.boolean(),
  members: v.array(member),
});

const event = v.object({
  alert: v.string(),
  time,
  type: v.picklist(["opened", "widened", "resolved"]),
  severity,
  kind,
  cluster: v.string(),
  nodes: names,
  metrics,
  ...circumstanceEntries,
  cause: v.optional(v.picklist(["recovered", "accepted", "withdrawn"])),
  reminder: v.optional(v.string()),
});

const state = v.object({
  replayedTo: v.nullable(time),
  clusters: v.array(
    v.object({
      cluster: v.string(),
      first: time,
      latest: time,
      overdue: v.boolean(),
      metrics: v.array(v.object({ name: v.string(), from: time })),
    }),
  ),
  alerts: v.array(toldAlert),
  outlets: storedOutboxes(event),
});

export const ALERT_STATE: StateFormat<AlertState> = {
  kind: "alert",
  version: 1,
  schema: state,
  empty: emptyState,
};
