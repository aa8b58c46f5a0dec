// Sizes are in standard deviations of the noise, so nothing depends on units.
// docs/reference/methods.md says how each is used.

/** An excursion of up to this many measurements that returns is a transient, not two shifts. */
export const LONGEST_TRANSIENT = 12;
/** The size from which one measurement is a transient. Heavy tails reach 5 or 6 all the time. */
export const TRANSIENT_SIZE = 8;
/** The least size of a shift. Slow wander of a room or a chassis stays below it. */
export const SHIFT_SIZE = 2.3;
/** The least size of a shift in the fleet's median, in the noise of one measurement. */
export const FLEET_SHIFT_SIZE = 1;
/** And in that median's own noise, once its persistence from run to run is allowed for. */
export const FLEET_WANDER = 1.6;
/** The least evidence for a shift, in standard errors. */
export const SHIFT_EVIDENCE = 6;
/** Measurements further than this from their neighbours' median count as if they were this far. */
export const CLIP = 2.5;
/** How many measurements on each side give the levels before and after. */
export const SIDE = 20;
/** Steps this many runs apart may be one incident. */
export const DATE_SLACK = 3;
/** With fewer values than this, only a gross change would show. */
export const FEWEST_RUNS = 8;
/** The distance from its peers at which a CPU is listed as unlike them. */
export const ODD_SIZE = 4;
/** The least evidence for a shift of some nodes, against how much all the nodes wander. */
export const INCIDENT_EVIDENCE = 6;
/** Steps whose directions across the metrics have at least this cosine may be one incident. */
export const SAME_DIRECTION = 0.75;
/** A node that moved by less than this share of a step stayed out of it. */
export const LEFT_OUT: number = 1 / 3;
/** The least factor by which a CPU's noise must grow, and the least evidence in standard errors. */
export const NOISE_GROWTH = 2.5;
export const NOISE_EVIDENCE = 5.5;
/** The distance between two groups of nodes, in the standard deviation within them. */
export const GROUP_DISTANCE = 6;
