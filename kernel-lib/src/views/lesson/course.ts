import { unknownName } from "../../core/names";
import type { View } from "../shared/view";
import type { LessonPayload } from "./kind";
import type { Lesson } from "./lesson";
import { brokenNode } from "./lessons/broken-node";
import { brutalOrLongTerm } from "./lessons/brutal-or-long-term";
import { changesAndOutliers } from "./lessons/changes-and-outliers";
import { drift } from "./lessons/drift";
import { heavyTails } from "./lessons/heavy-tails";
import { manyCpus } from "./lessons/many-cpus";
import { severalMetrics } from "./lessons/several-metrics";
import { tooHot } from "./lessons/too-hot";
import { whyF } from "./lessons/why-f";

/** In the order of the course. Saved outputs hold these names, so they never change. */
export const LESSONS: ReadonlyMap<string, Lesson> = new Map<string, Lesson>([
  ["too-hot", tooHot],
  ["why-f", whyF],
  ["brutal-or-long-term", brutalOrLongTerm],
  ["changes-and-outliers", changesAndOutliers],
  ["several-metrics", severalMetrics],
  ["heavy-tails", heavyTails],
  ["drift", drift],
  ["many-cpus", manyCpus],
  ["broken-node", brokenNode],
]);

export function findLesson(name: unknown): Lesson {
  const found = LESSONS.get(String(name));
  if (found) return found;
  throw unknownName("lesson", String(name), [...LESSONS.keys()]);
}

/**
 * The figure of a lesson of the course, with its sliders.
 *
 * @example
 * await show(lesson("too-hot"));
 */
export function lesson(name: string): View {
  findLesson(name);
  const payload: LessonPayload = { kind: "lesson", name };
  return { payload };
}
