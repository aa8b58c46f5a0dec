// The messages between a widget and an endpoint in the kernel. Each view has a comm of its own.

/** The name under which the kernel is installed. No other kernel is ever spoken to. */
export const KERNEL_NAME = "fleetlens";

export function commTarget(endpointId: string): string {
  return `fleetlens:${endpointId}`;
}

export type PageMessage =
  | {
      readonly type: "request";
      readonly id: number;
      readonly method: string;
      readonly params: unknown;
    }
  /** The output that the endpoint served is no longer in its notebook. */
  | { readonly type: "discard" };

export type KernelMessage =
  | { readonly type: "reply"; readonly id: number; readonly value: unknown }
  | { readonly type: "error"; readonly id: number; readonly message: string }
  | { readonly type: "notice"; readonly name: string; readonly value: unknown }
  | { readonly type: "closed"; readonly reason: string };

/** A JSON value, and the binary data that goes with it. */
export interface Parcel {
  readonly value: unknown;
  readonly buffers?: readonly Uint8Array[];
}
