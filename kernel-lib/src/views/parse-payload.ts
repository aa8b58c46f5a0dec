import * as v from "valibot";
import { knobsSchema } from "./knobs/protocol";
import { lookSchema } from "./network/check-look";
import type { Packed, Payload } from "./payload";
import { finite, natural, validate } from "./validate";

export const packedSchema: v.GenericSchema<unknown, Packed> = v.object({
  bytes: natural,
  deflated: v.string(),
});

const endpoint = v.object({ id: v.string(), revision: v.optional(natural) });

const fleet = v.object({
  kind: v.picklist(["overview", "evolution"]),
  history: packedSchema,
  settings: v.object({
    metrics: v.array(v.string()),
    cluster: v.optional(v.string()),
    window: finite,
    confidence: finite,
    minHistory: finite,
    keep: finite,
    distribution: v.picklist(["f", "normal"]),
    sdFloor: finite,
  }),
  look: v.object({
    raw: v.boolean(),
    bands: v.boolean(),
    worstFirst: v.boolean(),
    nodes: v.string(),
    selected: v.optional(v.string()),
  }),
});

const { history, settings, look } = fleet.entries;

const summary = v.object({
  kind: v.literal("overview-summary"),
  grid: packedSchema,
  settings,
  look,
  endpoint: v.optional(endpoint),
});

const triage = v.object({
  ...fleet.entries,
  kind: v.literal("triage"),
  decisions: packedSchema,
  endpoint: v.optional(endpoint),
});

const explanation = v.object({ kind: v.literal("explanation"), history, settings });

const diagnostics = v.object({
  kind: v.literal("diagnostics"),
  title: v.string(),
  synthetic: v.boolean(),
  settings,
  diagnosis: packedSchema,
});

const channel = v.object({ title: v.string(), type: v.picklist(["number", "time", "text"]) });

const chart = v.object({
  kind: v.literal("chart"),
  mark: v.picklist(["bar", "line", "point", "area", "histogram"]),
  title: v.string(),
  subtitle: v.string(),
  synthetic: v.boolean(),
  x: channel,
  y: channel,
  group: v.optional(channel),
  points: packedSchema,
  guides: v.array(
    v.object({
      axis: v.picklist(["x", "y"]),
      at: finite,
      to: v.optional(finite),
      label: v.string(),
    }),
  ),
});

const network = v.object({
  kind: v.literal("network"),
  topology: packedSchema,
  frames: v.array(packedSchema),
  excerpt: v.optional(v.object({ first: natural, total: natural })),
  look: lookSchema,
  title: v.optional(v.string()),
  stream: v.optional(v.object({ ...endpoint.entries, count: v.optional(natural) })),
  knobs: v.optional(knobsSchema),
});

const tuning = v.object({
  kind: v.literal("tuning"),
  topology: packedSchema,
  job: packedSchema,
  trials: v.pipe(v.array(packedSchema), v.nonEmpty()),
  title: v.optional(v.string()),
  endpoint: v.optional(endpoint),
});

const lesson = v.object({ kind: v.literal("lesson"), name: v.string() });

/** Keeps only the fields that it knows: no spec, URL, HTML or code gets through. */
export function parsePayload(input: unknown): Payload {
  return validate<Payload>(
    v.variant("kind", [
      fleet,
      summary,
      triage,
      explanation,
      diagnostics,
      chart,
      network,
      tuning,
      lesson,
    ]),
    input,
  );
}
