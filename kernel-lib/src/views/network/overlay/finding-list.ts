// A fabric's findings and a job's suspects, in the one form that a view stores, lists and marks.
import { flatGroup } from "d3-array";
import { FleetlensError, quote } from "../../../core/error";
import { countOf, formatCount } from "../../../core/format";
import type { JobDiagnosis, Suspect } from "../../../diagnose/job/diagnosis";
import { describeCoverage } from "../../../network/health/describe-coverage";
import type { CableFinding, FabricHealth } from "../../../network/health/finding";
import { adapterFinder } from "../../../network/routes/attachments";
import { describeHosts, describeTrouble } from "../../../network/told/wording";
import { describeCable, type CableEnds } from "../../../network/topology/cable-ends";
import type { Topology } from "../../../network/topology/topology";
import { takeWithin } from "../../shared/pack";
import { idOf } from "./job-list";

export type Severity = CableFinding["severity"];

/** Where a finding is in the topology. */
export interface Site {
  /** Its nodes, or those ends of its cable that the topology has. */
  readonly nodes: readonly number[];
  /** For a cable, its link, or null if it is gone. */
  readonly link?: number | null;
  /** If several cables are gone together, the ends that the topology has of each. */
  readonly gaps?: readonly (readonly number[])[];
}

export interface ListedFinding extends Site {
  readonly severity: Severity;
  /** Such as "degraded", "node" or "neighbour". */
  readonly kind: string;
  readonly subject: string;
  readonly evidence: readonly string[];
  readonly remedy: string;
  /** Whether it rests on modelled paths. */
  readonly modelled?: boolean;
  /** For a neighbour, its id. */
  readonly job?: string;
}

export interface FindingList {
  readonly title: string;
  readonly summary: string;
  /** The worst first. */
  readonly findings: readonly ListedFinding[];
  /** What was not checked, what is modelled, and what the list leaves out. */
  readonly notes: readonly string[];
  /** For a job's suspects: its id, and the hostlist for its next run, which may be empty. */
  readonly job?: { readonly id: string; readonly exclude: string };
  readonly synthetic?: boolean;
}

/** Some ten thousand findings, which deflate to a few hundred kilobytes. */
const MOST_CHARACTERS = 5_000_000;

export const isDiagnosis = (found: FabricHealth | JobDiagnosis): found is JobDiagnosis =>
  "suspects" in found;

export function listFindings(topology: Topology, found: FabricHealth | JobDiagnosis): FindingList {
  const whole = isDiagnosis(found) ? listSuspects(topology, found) : listHealth(topology, found);
  const findings = takeWithin(whole.findings, MOST_CHARACTERS);
  if (findings.length === whole.findings.length) return whole;
  const [kept, all] = [findings.length, whole.findings.length].map(formatCount);
  const note = `To keep the notebook small, this output holds only the worst ${kept} of ${all} findings.`;
  return { ...whole, findings, notes: [note, ...whole.notes] };
}

function listHealth(topology: Topology, health: FabricHealth): FindingList {
  const siteOf = cableLocator(topology);
  return {
    title: "Findings",
    summary: summarise(health),
    findings: health.findings.map((finding) => ({
      severity: finding.severity,
      kind: finding.kind,
      subject: describeTrouble(finding),
      evidence: [
        finding.evidence,
        ...(finding.hosts.length > 0 ? [`${describeHosts([finding])}.`] : []),
      ],
      remedy: finding.remedy,
      ...siteOf(finding),
    })),
    notes: health.notes,
  };
}

/** It says what was looked for and on how many cables, so that "no finding" claims no more than that. */
function summarise(health: FabricHealth): string {
  const { findings, checked, cables } = health;
  if (findings.length === 0 && !Object.values(checked).some(Boolean)) {
    return "Nothing could be checked, so the health of the cables is not known.";
  }
  const counts = flatGroup(findings, ({ severity }) => severity).map(([severity, some]) =>
    countOf(some.length, severity),
  );
  const found = counts.join(" and ") || "No finding";
  return [`${found} among ${countOf(cables, "cable")}.`, ...describeCoverage(health)].join(" ");
}

function listSuspects(topology: Topology, diagnosis: JobDiagnosis): FindingList {
  const siteOf = cableLocator(topology);
  const adaptersOf = adapterFinder(topology);
  const identify = (suspect: Suspect): Site & Pick<ListedFinding, "kind" | "subject" | "job"> => {
    switch (suspect.kind) {
      case "node":
        return { kind: "node", subject: suspect.node, nodes: adaptersOf(suspect.node) };
      case "link": {
        const { ends, link } = suspect;
        const finding = suspect.findings.at(0);
        const subject = finding ? describeTrouble({ ...finding, ends }) : describeCable(ends);
        return { kind: finding?.kind ?? "cable", subject, ...siteOf({ ...finding, ends, link }) };
      }
      case "neighbour": {
        const { job, nodes } = suspect;
        return { kind: "neighbour", subject: `job ${job}`, job, nodes: nodes.flatMap(adaptersOf) };
      }
    }
  };
  const { job, summary, suspects, exclude, notes, synthetic } = diagnosis;
  return {
    title: job.id ? `Suspects of job ${job.id}` : "Suspects",
    summary,
    findings: suspects.map((suspect) => {
      const { severity, evidence, remedy, modelled } = suspect;
      return { severity, ...identify(suspect), evidence, remedy, modelled };
    }),
    notes,
    job: { id: idOf(job), exclude },
    synthetic,
  };
}

type Cables = Pick<CableFinding, "ends" | "link" | "alsoGone">;

function cableLocator(topology: Topology): (cables: Cables) => Site {
  const { nodes, links } = topology;
  const indices = new Map(nodes.map(({ id }, index) => [id, index]));
  const nodesAt = (ends: CableEnds): number[] => ends.flatMap(({ id }) => indices.get(id) ?? []);
  return ({ ends, link, alsoGone }) => {
    if (alsoGone) {
      const gaps = [ends, ...alsoGone].map(nodesAt).filter((present) => present.length > 0);
      return { nodes: [...new Set(gaps.flat())], link: null, gaps };
    }
    const present = nodesAt(ends);
    const [from, to] = [present.at(0), present.at(1)];
    if (link !== null && (to === undefined || links.from[link] !== from || links.to[link] !== to)) {
      throw new FleetlensError(
        `The findings are of another topology than ${quote(topology.name)}: see the cable ` +
          `${describeCable(ends)}. Give the topology in which they were found.`,
      );
    }
    return { nodes: present, link };
  };
}

/** `Fault · degraded` */
export function describeKind({ severity, kind, modelled }: ListedFinding): string {
  const parts = [severity === "fault" ? "Fault" : "Notice", kind];
  return [...parts, ...(modelled ? ["on modelled paths"] : [])].join(" · ");
}
