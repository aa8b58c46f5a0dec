import * as v from "valibot";
import { drawFleet } from "../shared/fleet/figure";
import { unpackHistory } from "../shared/fleet/history-codec";
import { buildModel } from "../shared/fleet/model";
import { lookSchema, settingsSchema, type FleetPayload } from "../shared/fleet/payload";
import { initialState } from "../shared/fleet/state";
import type { ViewKind } from "../shared/kind";
import { packedSchema } from "../shared/validate";

const names = ["overview", "evolution"] as const;

export const overviewKind: ViewKind<FleetPayload> = {
  names,
  schema: v.object({
    kind: v.picklist(names),
    history: packedSchema,
    settings: settingsSchema,
    look: lookSchema,
  }),
  still(payload, surface) {
    const history = unpackHistory(payload.history);
    return drawFleet(buildModel(history, initialState(history, payload)), surface);
  },
};
