/** A question with a number for an answer. */
export interface Exercise {
  readonly question: string;
  readonly answer: number;
  /**
   * How far off an answer may be, either way: half the last digit asked for, unless the question
   * allows more. It holds for the mistakes too.
   */
  readonly tolerance: number;
  /** What the answer teaches, said once it is found. */
  readonly moral: string;
  /** Where the likely slips lead. */
  readonly mistakes: readonly { readonly answer: number; readonly hint: string }[];
  /** For any other wrong answer. */
  readonly hint: string;
}

/** In tolerances: the next digit up or down is within this. */
const CLOSE = 3;

/** What to tell the learner. A wrong answer never gives the right one away. */
export function replyTo(exercise: Exercise, answer: unknown): string {
  if (answer === undefined || answer === null) {
    return "Not answered yet. Put your number in place of undefined, and run the cell again.";
  }
  if (typeof answer !== "number" || !Number.isFinite(answer)) {
    return "Not yet. The answer is one finite number, with no quotes and no unit.";
  }
  const missOf = (target: { answer: number }): number => Math.abs(answer - target.answer);
  if (missOf(exercise) <= exercise.tolerance) return `Right. ${exercise.moral}`;
  const slips = exercise.mistakes.filter((mistake) => missOf(mistake) <= exercise.tolerance);
  const nearest = slips.sort((a, b) => missOf(a) - missOf(b)).at(0);
  if (!nearest && missOf(exercise) <= CLOSE * exercise.tolerance) {
    return "Not yet. That is close, but not to the precision asked for. Round only at the end.";
  }
  return `Not yet. ${(nearest ?? exercise).hint}`;
}
