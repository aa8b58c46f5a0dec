import type { Widget as LuminoWidget } from "@lumino/widgets";
import type { Connection } from "../widgets/shared/connection";

/** What an output needs from the application, which a renderer is not given. */
export interface OutputServices {
  /** Undefined when the output has no kernel. */
  connect(output: LuminoWidget, endpointId: string): Promise<Connection | undefined>;
  openInTab(output: LuminoWidget, payload: unknown): Promise<void>;
}

let provide: (services: OutputServices) => void;

/** Resolves when the plugin starts. Until then, outputs show what they hold. */
export const outputServices = new Promise<OutputServices>((resolve) => (provide = resolve));

export function provideOutputServices(services: OutputServices): void {
  provide(services);
}
