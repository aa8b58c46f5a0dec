import { countOf } from "../../../core/format";
import type { Frame } from "../../../network/counters/frame";
import type { Topology } from "../../../network/topology/topology";
import type { Column } from "../../shared/column";
import type { Drawing, Surface } from "../../shared/drawing";
import { drawKey, glyph } from "../../shared/key";
import { networkColumn, type StillLook } from "../still";
import { describeKind, type FindingList } from "./finding-list";
import { severityInk } from "./marks";
import type { Overlays } from "./overlays";
import { jobLighter } from "./job-light";

const MOST_LISTED = 12;

/** The still picture, with its job lit and its findings marked and listed. */
export function drawWithOverlays(
  topology: Topology,
  frames: readonly Frame[],
  look: StillLook,
  { list, jobs, job: id, routes, notes }: Overlays,
  surface: Surface,
): Drawing {
  const job = jobs.find((one) => one.id === id);
  const light = job && jobLighter(topology, routes)(job);
  const marks = { findings: list?.findings ?? [], light };
  const column = networkColumn(
    topology,
    frames,
    { ...look, marks, synthetic: list?.synthetic },
    surface,
  );
  if (light) column.note(`Job ${light.job.label}. ${light.description}`);
  for (const note of notes) column.note(note);
  if (list) addFindings(column, list);
  return column.finish();
}

/** The worst findings under the picture, numbered as they are in it, and what was not checked. */
function addFindings(column: Column, list: FindingList): void {
  const { theme } = column;
  column.heading(list.title);
  column.note(list.summary);
  list.findings.slice(0, MOST_LISTED).forEach((finding, index) => {
    const label = `${index + 1}. ${describeKind(finding)} · ${finding.subject}`;
    const ink = severityInk(finding.severity, theme);
    const style: Record<string, string> =
      finding.severity === "fault" ? { shape: "square", fill: ink } : { shape: "circle" };
    column.add(
      drawKey([glyph(label, { ...style, stroke: ink, size: 90 })], column.top + 4, column.width),
    );
    column.words.push(label);
    column.note([...finding.evidence, finding.remedy].join(" "));
  });
  const more = list.findings.length - MOST_LISTED;
  if (more > 0) column.note(`The viewer lists ${countOf(more, "more finding")}.`);
  if (list.job?.exclude) column.note(`For the next run: --exclude='${list.job.exclude}'`);
  for (const note of list.notes) column.note(note);
}
