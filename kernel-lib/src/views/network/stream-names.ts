// A view asks for frames, draws them, and only then asks again. Each request thus acknowledges the
// answer before it, and at most one answer per view is ever under way.
export const FRAMES_METHOD = "frames";
/** Answers with the output as a notebook should save it now, or null if given its revision. */
export const OUTPUT_METHOD = "output";
/** Says that the output was renewed, and gives its revision. */
export const OUTPUT_NOTICE = "output";
