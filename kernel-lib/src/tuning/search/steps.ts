export { between, WORK_PER_STEP, type Steps } from "../../core/steps";

/** A relative difference below this is put down to rounding. */
export const ROUNDING = 1e-9;

/** Uniform from 0 up to, not including, 1. */
export type Random = () => number;
