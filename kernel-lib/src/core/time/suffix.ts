import { MINUTE, parseOffset, type Zone } from "./zones";

/** In hours. */
const USUAL_OFFSETS = new Map(
  Object.entries({
    ...{ WET: 0, WEST: 1, CET: 1, CEST: 2, MEZ: 1, MESZ: 2, EET: 2, EEST: 3, MSK: 3, SAST: 2 },
    ...{ HKT: 8, SGT: 8, JST: 9, KST: 9, AWST: 8, ACST: 9.5, ACDT: 10.5, AEST: 10, AEDT: 11 },
    ...{ NZST: 12, NZDT: 13, EST: -5, EDT: -4, MST: -7, MDT: -6, PST: -8, PDT: -7 },
    ...{ AKST: -9, AKDT: -8, HST: -10 },
  }),
);

/** What several zones call themselves. The zone that the reader was given tells which is meant. */
const SHARED_OFFSETS = new Map(
  Object.entries({
    ...{ CST: [-6, 8, -5], CDT: [-5, -4], IST: [5.5, 2, 1], IDT: [3], BST: [1, 6] },
    ...{ AST: [-4, 3], ADT: [-3], PST: [8] },
  }),
);

export function isSharedAbbreviation(text: string): boolean {
  return SHARED_OFFSETS.has(text) && !USUAL_OFFSETS.has(text);
}

/** The instant of a clock reading that is followed by an offset or an abbreviation, or else NaN. */
export function instantWith(suffix: string, clock: number, zone: Zone): number {
  if (suffix === "Z") return clock;
  // A zone's name after an offset adds nothing: `+0100 CET`, `+01:00[Europe/Paris]`.
  const offset = parseOffset(suffix.replace(/(?<=\d)(?: [A-Z]{3,5}| \(.*\)|\[.*\])$/, ""));
  // No zone is 12:34 from UTC, so `-1234` is a fraction or a counter, as three digits are.
  if (/^-\d{3}(?!\d)/.test(suffix)) return NaN;
  if (offset !== undefined) return offset % 15 === 0 ? clock - offset * MINUTE : NaN;
  const at = (hours = NaN): number => clock - hours * 60 * MINUTE;
  // Either side of the reading, since clocks may show it twice.
  const isInZone = (hours: number): boolean =>
    [0, 60 * MINUTE].some((later) => zone(clock + later) - later === at(hours));
  return at(SHARED_OFFSETS.get(suffix)?.find(isInZone) ?? USUAL_OFFSETS.get(suffix));
}
