import { findLesson } from "../views/lesson/course";
import { replyTo } from "../views/lesson/exercise";
import { wrap } from "../views/shared/text-layout";

const TEXT_WIDTH = 560;

/**
 * Prints a lesson's exercise, and whether `answer` is right, or else a hint. A wrong or missing
 * answer is no error, so that a notebook still runs to its end.
 *
 * @param exercise The name of its lesson.
 */
export function checkAnswer(exercise: string, answer?: number): void {
  const asked = findLesson(exercise).exercise();
  const paragraphs = [asked.question, replyTo(asked, answer)];
  console.log(paragraphs.map((text) => wrap(text, TEXT_WIDTH).join("\n")).join("\n\n"));
}
