import { DelimitedReader } from "../table/read-delimited";
import type { Format, OpenInput } from "./format";

const delimited: Format = {
  recognises: () => true,
  async read({ name, chunks }, layout, options) {
    const reader = new DelimitedReader(name, layout, options);
    for await (const bytes of chunks) reader.push(bytes);
    return [reader.finish()];
  },
};

/** The first that recognises an input reads it. */
const FORMATS: readonly Format[] = [];

export function formatOf(input: OpenInput): Format {
  return FORMATS.find((format) => format.recognises(input)) ?? delimited;
}
