import { sum } from "d3-array";
import { countOf, formatPercent } from "../../../core/format";
import { compressHostlist } from "../../../core/hostlist";
import { adapterFinder } from "../../../network/routes/attachments";
import { footprinter, type Footprint } from "../../../network/routes/footprint";
import type { Routes } from "../../../network/routes/routes";
import type { Topology } from "../../../network/topology/topology";
import { toRgb } from "../../shared/colour";
import { shorten } from "../../shared/text-layout";
import { inksOf, type Theme } from "../../shared/theme";
import { word } from "../colours";
import type { Element } from "../scale";
import { ELEMENTS, HIDDEN, type Shades, type Shown } from "../shading";
import { FADED, LEAST_IN_FOCUS } from "../spotlight";
import type { JobPaths, ListedJob } from "./job-list";

/** A job's part of the network: 1 for each of its nodes, and each switch and link on its paths. */
export interface JobLight extends Readonly<Record<Element, Uint8Array>> {
  readonly job: ListedJob;
  /** Both links of each cable on its paths. Half a cable would seem to lead nowhere. */
  readonly cables: Uint8Array;
  /** Whether any of its paths is modelled. */
  readonly isModelled: boolean;
  /** What is lit, and how far to trust it, in sentences. */
  readonly description: string;
}

const LONGEST_HOSTLIST = 120;

export function pathsOf({ shares, modelled, stranded, breaks }: Footprint): JobPaths {
  const links = Array.from(shares.keys()).filter((link) => shares[link] > 0);
  return { links, modelled, broken: stranded + sum(breaks, ({ share }) => share) };
}

export function jobLighter(topology: Topology, routes?: Routes): (job: ListedJob) => JobLight {
  const { from, to, reverse, length } = topology.links;
  const footprintOf = footprinter(topology, routes);
  const adaptersOf = adapterFinder(topology);
  return (job) => {
    const paths = job.paths ?? pathsOf(footprintOf(job.nodes));
    const [nodes, links] = [new Uint8Array(topology.nodes.length), new Uint8Array(length)];
    for (const link of paths.links) links[link] = nodes[from[link]] = nodes[to[link]] = 1;
    for (const adapter of job.nodes.flatMap(adaptersOf)) nodes[adapter] = 1;
    const lacking = job.nodes.filter((name) => adaptersOf(name).length === 0);
    const cables = links.map((isUsed, link) => isUsed | links[reverse[link]]);
    const description = describe(job, paths, sum(cables) / 2, lacking);
    return { job, nodes, links, cables, isModelled: paths.modelled > 0, description };
  };
}

function describe(
  job: ListedJob,
  paths: JobPaths,
  cables: number,
  lacking: readonly string[],
): string {
  const hosts = countOf(job.nodes.length - lacking.length, "host");
  const absent = shorten(compressHostlist(lacking), LONGEST_HOSTLIST);
  return [
    cables > 0
      ? `Lit: ${hosts} and the ${countOf(cables, "cable")} between them.`
      : `Lit: ${hosts}.`,
    cables > 0 && describeOrigin(paths.modelled),
    paths.broken > 0 && `${formatPercent(paths.broken)} of the paths do not arrive.`,
    lacking.length > 0 && `The topology lacks ${countOf(lacking.length, "host")}: ${absent}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function describeOrigin(modelled: number): string {
  if (modelled === 0) return "The paths are real, from the forwarding tables.";
  if (modelled >= 1) return "The paths are modelled: every shortest one is lit.";
  return `The paths are real, but for ${formatPercent(modelled)} that are modelled for want of a table.`;
}

const DIMMED = { nodes: ["#dadde0", "#2b2e32"], links: ["#eef0f1", "#1f2124"] } as const;
/** The half of a lit cable on which the job sends nothing. Its counter is of others' traffic. */
const UNUSED = ["#c3c7cb", "#4a4f55"] as const;

/** Dims all but the job to a plain grey, so that whatever has a colour is the job's. */
export function dimAround(light: JobLight, shades: Shades, shown: Shown, theme: Theme): void {
  const plain = word(toRgb(inksOf(theme).accent), LEAST_IN_FOCUS);
  const unused = word(toRgb(UNUSED[Number(theme.dark)]), LEAST_IN_FOCUS);
  for (const element of ELEMENTS) {
    const dimmed = word(toRgb(DIMMED[element][Number(theme.dark)]), FADED);
    const isPlain = element === "links" && !shown.links;
    const [words, lit] = [shades[element], element === "links" ? light.cables : light.nodes];
    const bytes = new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
    for (let index = 0; index < words.length; index++) {
      if (words[index] === HIDDEN) continue;
      if (!lit[index]) words[index] = dimmed;
      else if (isPlain) words[index] = plain;
      else if (!light[element][index]) words[index] = unused;
      else bytes[4 * index + 3] = Math.max(bytes[4 * index + 3], LEAST_IN_FOCUS);
    }
  }
}

/** A copy in which only the job is in sight. */
export function onlyLit(light: JobLight, shades: Shades): Shades {
  const [nodes, links] = ELEMENTS.map((element) =>
    shades[element].map((shade, index) => (light[element][index] ? shade : HIDDEN)),
  );
  return { nodes, links };
}

/** One link of each cable on which both jobs send the same way. */
export function sharedLinks({ links }: Topology, one: JobLight, other: JobLight): number[] {
  const shared = Array.from(one.links.keys()).filter((link) => one.links[link] & other.links[link]);
  return [...new Set(shared.map((link) => Math.min(link, links.reverse[link])))];
}
