import { atPlace, type Place } from "../../core/error";
import { countOf } from "../../core/format";

const MOST_OF_A_KIND = 5;

/** The first few warnings of each kind, and a count of the rest: a site's log can give thousands. */
export class LogWarnings {
  private readonly byKind = new Map<string, Set<string>>();

  add(kind: "node" | "job" | "cluster", place: Place, message: string): void {
    const messages = this.byKind.get(kind) ?? new Set();
    this.byKind.set(kind, messages.add(atPlace(place, message)));
  }

  list(): string[] {
    return [...this.byKind].flatMap(([kind, messages]) => {
      const more = messages.size - MOST_OF_A_KIND;
      if (more <= 1) return [...messages];
      const rest = `The logs have ${countOf(more, "more line")} with an unknown ${kind}.`;
      return [...[...messages].slice(0, MOST_OF_A_KIND), rest];
    });
  }
}
