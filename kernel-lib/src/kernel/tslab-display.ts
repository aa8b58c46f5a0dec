import { createRequire } from "node:module";
import type { Outputs } from "./outputs";

interface DisplayContent {
  readonly transient: { readonly display_id?: string };
}

/** Makes `display` and `newDisplay` from "tslab" write to our outputs. */
export function connectTslabDisplay(outputs: Outputs): void {
  // An import would give a read-only view of the module.
  const jupyter = createRequire(__filename)("tslab/dist/jupyter") as Record<string, unknown>;
  jupyter.lastWriteDisplayData = (content: DisplayContent, isUpdate?: boolean): void => {
    const id = content.transient.display_id;
    if (isUpdate && id) outputs.update(id, content);
    else outputs.publish("display_data", content);
  };
}
