import { sum } from "d3-array";
import * as v from "valibot";
import { PATTERNS } from "../../tuning/traffic/patterns";
import type { Traffic } from "../../tuning/traffic/traffic";
import { Study, type StudyPlan, type StudyTrial } from "../../tuning/trials/study";
import { packRoutes, unpackRoutes } from "../network/routes-codec";
import { unpackTopology } from "../network/topology-codec";
import { MOST_BYTES, pack, unpack } from "../shared/pack";
import { damagedOutput, finite, natural, packedSchema, validate } from "../shared/validate";
import type { Packed } from "../shared/view";
import type { TuningPayload } from "./kind";

/** The page sends the kernel a trial; the kernel answers with, and announces, those it has. */
export const ADD_METHOD = "add-trial";
export const TRIALS_METHOD = "trials";
export const TRIALS_NOTICE = "trials";

const positive = v.pipe(natural, v.minValue(1));
const amount = v.pipe(finite, v.minValue(0));
const indices = v.array(v.pipe(natural, v.maxValue(2 ** 32 - 1)));

const trafficSchema = v.object({
  name: v.string(),
  unit: v.string(),
  source: indices,
  target: indices,
  volume: v.array(amount),
  toAll: amount,
  grid: v.optional(v.array(positive)),
  synthetic: v.boolean(),
  warnings: v.optional(v.array(v.string())),
});

const jobSchema = v.object({
  ranks: positive,
  nodes: v.optional(v.union([v.string(), v.array(v.string())])),
  traffic: v.optional(trafficSchema),
  routes: v.optional(packedSchema),
});

/** It holds its whole mapping, so it means the same to a release that names or seeds otherwise. */
const trialSchema = v.object({
  pattern: v.optional(v.picklist(PATTERNS)),
  routing: v.string(),
  ranksPerNode: positive,
  mapping: v.object({ name: v.string(), nodeOf: indices }),
  isNamed: v.boolean(),
  maxLinkLoad: amount,
  meanHops: amount,
  hopBytes: amount,
});

export function packJob({ ranks, nodes, traffic, routes }: StudyPlan): Packed {
  const stored = traffic && {
    ...traffic,
    source: [...traffic.source],
    target: [...traffic.target],
    volume: [...traffic.volume],
  };
  return pack({ ranks, nodes, traffic: stored, routes: routes && packRoutes(routes) });
}

export function packTrial(trial: StudyTrial): Packed {
  const { name, nodeOf } = trial.mapping;
  return pack({ ...trial, mapping: { name, nodeOf: [...nodeOf] } });
}

export function unpackTrial({ ranks, traffic }: StudyPlan, packed: Packed): StudyTrial {
  const { mapping, ...trial } = validate(trialSchema, unpack(packed));
  if (mapping.nodeOf.length !== ranks) throw damagedOutput("a mapping lacks ranks");
  if (trial.pattern === undefined && !traffic) throw damagedOutput("a trial lacks its traffic");
  return { ...trial, mapping: { name: mapping.name, nodeOf: Uint32Array.from(mapping.nodeOf) } };
}

export function openStudy(payload: TuningPayload): Study {
  if (sum(payload.trials, ({ bytes }) => bytes) > MOST_BYTES) {
    throw damagedOutput("its trials are too large");
  }
  const topology = unpackTopology(payload.topology);
  const { ranks, nodes, traffic, routes } = validate(jobSchema, unpack(payload.job));
  const plan = {
    topology,
    ranks,
    nodes,
    traffic: traffic && restoreTraffic(traffic, ranks),
    routes: routes && unpackRoutes(routes, topology),
  };
  const trials = payload.trials.map((packed) => unpackTrial(plan, packed));
  return new Study(plan, trials);
}

function restoreTraffic(stored: v.InferOutput<typeof trafficSchema>, ranks: number): Traffic {
  const { source, target, volume, grid } = stored;
  const fits = (column: number[]): boolean =>
    column.length === volume.length && column.every((rank) => rank < ranks);
  if (!fits(source) || !fits(target) || (grid && grid.reduce((a, b) => a * b, 1) !== ranks)) {
    throw damagedOutput("its traffic does not fit its ranks");
  }
  return {
    ...stored,
    ranks,
    source: Uint32Array.from(source),
    target: Uint32Array.from(target),
    volume: Float64Array.from(volume),
  };
}
