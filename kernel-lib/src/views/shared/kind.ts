import type { GenericSchema } from "valibot";
import type { Drawing, Surface } from "./drawing";
import type { Payload } from "./view";

/** What a folder of `views/` gives the registry. See docs/contributing/adding-a-view.md. */
export interface ViewKind<Own extends Payload> {
  /** The values of `payload.kind` that it opens. They are stored in notebooks, so they must stay. */
  readonly names: readonly Own["kind"][];
  /** Checks a payload from anywhere, and drops every field that it does not know. */
  readonly schema: GenericSchema<unknown, Own>;
  /**
   * The view as it first appears, for front ends and files that run no script. In Node, what it
   * calls is loaded at its first call (scripts/lazy-exports.mjs).
   */
  still(payload: Own, surface: Surface): Drawing;
}
