import { sum } from "d3-array";
import * as v from "valibot";
import { quote } from "../../../core/error";
import { footprinter } from "../../../network/routes/footprint";
import type { Routes } from "../../../network/routes/routes";
import type { Topology } from "../../../network/topology/topology";
import { pack, unpack } from "../../shared/pack";
import { damagedOutput, natural, packedSchema, validate } from "../../shared/validate";
import type { Packed } from "../../shared/view";
import { packRoutes, unpackRoutes } from "../routes-codec";
import { overlaysOf, type OverlayOptions, type Overlays } from "./overlays";
import { pathsOf } from "./job-light";

export interface PackedOverlays {
  /** The findings, the jobs and the notes. */
  readonly lists: Packed;
  readonly routes?: Packed;
}

export const packedOverlaysSchema: v.GenericSchema<unknown, PackedOverlays> = v.object({
  lists: packedSchema,
  routes: v.optional(packedSchema),
});

/** What the tables may add to a notebook. */
const MOST_SAVED = 1_000_000;
/** Tables with more entries are not even tried, as packing them takes seconds. */
const MOST_ENTRIES = 50_000_000;
/** How many jobs keep their real paths when the tables cannot be kept. */
const MOST_TRACED = 5;

/** Undefined if the options ask for none, so that such a payload stays as it always was. */
export function packOverlays(
  topology: Topology,
  options: OverlayOptions,
): PackedOverlays | undefined {
  if (Object.values(options).every((option) => option === undefined)) return undefined;
  const { routes, ...lists } = overlaysOf(topology, options);
  if (!routes) return { lists: pack(lists) };
  const entries = sum(routes.tables, (table) => table?.length);
  const packed = entries <= MOST_ENTRIES ? packRoutes(routes) : undefined;
  return packed && packed.deflated.length <= MOST_SAVED
    ? { lists: pack(lists), routes: packed }
    : { lists: pack(withoutTables(topology, lists, routes)) };
}

/** The chosen job and its neighbours come first, so they are the ones whose paths stay real. */
function withoutTables(topology: Topology, overlays: Overlays, routes: Routes): Overlays {
  const footprintOf = footprinter(topology, routes);
  const jobs = overlays.jobs.map((job, index) =>
    index < MOST_TRACED ? { ...job, paths: pathsOf(footprintOf(job.nodes)) } : job,
  );
  const traced = jobs.slice(0, MOST_TRACED).map(({ id }) => quote(id));
  const but = traced.length > 0 ? `, except those of ${traced.join(", ")}` : "";
  const note =
    `To keep the notebook small, this output leaves out the tables of ${quote(routes.name)}, so ` +
    `its paths are modelled${but}. In a cell, route() gives a real one.`;
  return { ...overlays, jobs, notes: [...overlays.notes, note] };
}

export function unpackOverlays(topology: Topology, packed: PackedOverlays): Overlays {
  const lists = validate(listsSchema(topology), unpack(packed.lists));
  if (lists.job !== undefined && !lists.jobs.some(({ id }) => id === lists.job)) {
    throw damagedOutput("it lacks the job to show");
  }
  return { ...lists, routes: packed.routes && unpackRoutes(packed.routes, topology) };
}

function listsSchema({ nodes, links }: Topology): v.GenericSchema<unknown, Overlays> {
  const texts = v.array(v.string());
  const node = v.pipe(natural, v.ltValue(nodes.length));
  const link = v.pipe(natural, v.ltValue(links.length));
  const share = v.pipe(v.number(), v.minValue(0), v.finite());
  const finding = v.object({
    severity: v.picklist(["fault", "notice"]),
    kind: v.string(),
    subject: v.string(),
    evidence: texts,
    remedy: v.string(),
    modelled: v.optional(v.boolean()),
    job: v.optional(v.string()),
    nodes: v.array(node),
    link: v.nullish(link),
    gaps: v.optional(v.array(v.array(node))),
  });
  const list = v.object({
    title: v.string(),
    summary: v.string(),
    findings: v.array(finding),
    notes: texts,
    job: v.optional(v.object({ id: v.string(), exclude: v.string() })),
    synthetic: v.optional(v.boolean()),
  });
  const job = v.object({
    id: v.string(),
    label: v.string(),
    nodes: texts,
    paths: v.optional(v.object({ links: v.array(link), modelled: share, broken: share })),
  });
  return v.object({
    list: v.optional(list),
    jobs: v.array(job),
    job: v.optional(v.string()),
    notes: texts,
  });
}
