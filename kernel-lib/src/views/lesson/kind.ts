import * as v from "valibot";
import type { ViewKind } from "../shared/kind";
import { findLesson } from "./course";
import { drawLesson } from "./figure";
import { initialValues } from "./lesson";
/** Only a name: the page has the lessons, and works out their numbers. */
export interface LessonPayload {
  readonly kind: "lesson";
  readonly name: string;
}

export const lessonKind: ViewKind<LessonPayload> = {
  names: ["lesson"],
  schema: v.object({ kind: v.literal("lesson"), name: v.string() }),
  still({ name }, surface) {
    const lesson = findLesson(name);
    return drawLesson(lesson, initialValues(lesson), surface);
  },
};
