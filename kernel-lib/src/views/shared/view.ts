/**
 * Payloads are saved in notebooks, so every later release must open them. Add optional fields and
 * new kinds freely; any other change needs a new version. See docs/contributing/architecture.md.
 */
export const MIME_TYPE = "application/vnd.fleetlens.v1+json";

/** What a view stores. Its `kind` names the folder of `views/` that knows the other fields. */
export interface Payload {
  readonly kind: string;
}

/** Something to `show`. Its payload is the stored format, not an interface to program against. */
export interface View {
  readonly payload: Payload;
}

/** JSON, deflated, in base64. A notebook would otherwise give each number a line of its own. */
export interface Packed {
  /** The size of the JSON text. */
  readonly bytes: number;
  readonly deflated: string;
}

/** What serves an output while its kernel runs, and how often it had renewed that output. */
export interface EndpointAddress {
  readonly id: string;
  readonly revision?: number;
}
