import { findKind, parsePayload, type Payload } from "../../../kernel-lib/src/browser";
import type { Widget } from "./shared/widget";

/** What the `mount.ts` of each kind's folder exports. */
interface Mountable {
  readonly mount: (payload: Payload) => Widget;
}

/** The widget for a payload from anywhere. A bad payload is a FleetlensError. */
export async function createWidget(input: unknown): Promise<Widget> {
  const payload = parsePayload(input);
  // The bundlers make a chunk of each match, so three.js loads only with the first network.
  const { mount } = (await import(`./${findKind(payload).folder}/mount.ts`)) as Mountable;
  return mount(payload);
}
