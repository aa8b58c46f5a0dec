/** A part of a site that holds all the known nodes of an incident. */
export interface Holder {
  readonly kind: string;
  readonly name: string;
  readonly size: number;
  /** What follows "4 nodes": `of chassis 4`, `under leaf3`. */
  readonly phrase: string;
}

/** What a site knows of an incident's nodes. */
export interface Placing {
  readonly found: number;
  readonly lacking: number;
  /** Of two that are the same size, the earlier is the better answer. */
  readonly holders: readonly Holder[];
}

/** `rack 4`, but not `rack rack4`. */
export function withKind(kind: string, name: string): string {
  return name.toLowerCase().startsWith(kind) ? name : `${kind} ${name}`;
}
