import * as v from "valibot";
import type { AdapterPort } from "./topology";

/** What a scan of an InfiniBand fabric says besides its cables. */
export interface Survey {
  /** When it ran, by its machine's clock and with no zone: `2025-08-06 16:11:23`. */
  readonly time?: string;
  /** What shows that the listing is not whole, in a sentence. */
  readonly gap?: string;
  /** What the scan may have missed or misread, in sentences. */
  readonly doubts: readonly string[];
  /** The ports that are neither active nor simply empty. */
  readonly oddPorts: readonly OddPort[];
}

const PORT_STATES = ["disabled", "training", "inactive", "unanswered"] as const;

/**
 * A port that is training sees a far end but has no link. An inactive one has a link that no subnet
 * manager has brought up. The far end of an unanswered one ignored the scan.
 */
export type PortState = (typeof PORT_STATES)[number];

export interface OddPort {
  /** Of its node. */
  readonly id: string;
  readonly port: string;
  readonly state: PortState;
}

/** As topology JSON and notebook outputs store it. */
export const surveySchema: v.GenericSchema<unknown, Survey> = v.object({
  time: v.optional(v.string()),
  gap: v.optional(v.string()),
  doubts: v.array(v.string()),
  oddPorts: v.array(v.object({ id: v.string(), port: v.string(), state: v.picklist(PORT_STATES) })),
});

export const adapterPortsSchema: v.GenericSchema<unknown, readonly AdapterPort[]> = v.array(
  v.object({ port: v.string(), guid: v.optional(v.string()), lid: v.optional(v.number()) }),
);
