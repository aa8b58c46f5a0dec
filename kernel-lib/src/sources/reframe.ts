import { isReframeLog, ReframeReader } from "../table/read-reframe";
import type { Format } from "./format";

export const reframe: Format = {
  recognises: ({ start }) => isReframeLog(start),
  async read({ name, chunks }, layout, options) {
    const reader = new ReframeReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    return [reader.finish()];
  },
};
