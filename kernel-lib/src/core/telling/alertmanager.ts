import { DAY } from "../time/zones";
import type { Acknowledgement } from "./news";

/** Our silences are known by this. */
export const AUTHOR = "fleetlens";

/** Alertmanager ends an alert that is not sent again. This outlasts two missed nights. */
const LEAST_LIFE = 3.5 * DAY;

export const startOf = (since: Date, clock: Date): Date => (since < clock ? since : clock);

/** When an alert ends unless it is sent again. `interval` is the usual time between runs. */
export const lapseOf = (interval: number, clock: Date): Date =>
  new Date(+clock + Math.max(LEAST_LIFE, 2.5 * interval));

/** For `POST /api/v2/silences`. To stop sending an acknowledged alert would tell it as resolved. */
export function silenceOf(
  labels: { readonly alertname: string; readonly alert: string },
  { reason: comment, until: endsAt }: Acknowledgement,
  clock: Date,
): object {
  const matchers = Object.entries(labels).map(([name, value]) => ({ name, value, isRegex: false }));
  return { matchers, startsAt: clock, endsAt, createdBy: AUTHOR, comment };
}
