import { unknownName } from "../../support/names";
import type { LessonPayload, View } from "../payload";
import type { Lesson } from "./lesson";
import { tooHot } from "./lessons/too-hot";

/** In the order of the course. Saved outputs hold these names, so they never change. */
export const LESSONS: ReadonlyMap<string, Lesson> = new Map<string, Lesson>([["too-hot", tooHot]]);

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
