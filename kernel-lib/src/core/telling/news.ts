export interface Acknowledgement {
  readonly reason: string;
  /** From then on the alert is told again, if it is still open. */
  readonly until: Date;
}

/** What an outlet is still owed. */
export interface News<Event> {
  readonly events: readonly Event[];
  readonly notes: readonly string[];
}

export const NO_NEWS: News<never> = { events: [], notes: [] };

/** A line of news, and the events that it stands for. */
export interface Item<Event> {
  readonly events: readonly Event[];
  readonly line: string;
}

/** What Alertmanager may hold of ours. */
export interface Firing {
  readonly firing: readonly string[];
  readonly silenced: boolean;
  /** The clusters that are firing as overdue. */
  readonly overdue?: readonly string[];
}

/** What a state remembers of the outlets that have been used. */
export interface Outboxes<Event> {
  output?: News<Event>;
  webhook?: News<Event>;
  alertmanager?: Firing;
}

/** What an outlet is owed after a run. One that is new is first told the backlog. */
export function owed<Event>(
  before: News<Event> | undefined,
  news: News<Event>,
  backlog: News<Event>,
): News<Event> {
  const notes = before ? [...before.notes, ...news.notes] : [...news.notes, ...backlog.notes];
  return { events: [...(before ?? backlog).events, ...news.events], notes: [...new Set(notes)] };
}
