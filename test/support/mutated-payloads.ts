import { deflateRawSync } from "node:zlib";
import fc from "fast-check";
import { fromBase64, toBase64, unpack } from "../../kernel-lib/src/views/shared/pack";

type Path = (string | number)[];

/** Stands for the data inside a packed part, in an opened payload. */
const INSIDE = "(unpacked)";

const NUMBERS = [0, 1, -1, 0.5, 2 ** 32, 1e15, 8.64e15, 1e300, -1e300, 1e-300, Number.MAX_VALUE];
const TEXTS = [
  "",
  " ",
  "<b>&\"'",
  "a.b[0]",
  "constructor",
  "__proto__",
  "\u202e\0",
  "x".repeat(500),
];

const isObject = (value: unknown) => typeof value === "object" && value !== null;
const valueAt = (value, path: Path) => path.reduce((part, key) => part[key], value);

function mapParts(value, change) {
  if (Array.isArray(value)) return value.map(change);
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, change(part)]));
}

function opened(value) {
  if (!isObject(value)) return value;
  return "deflated" in value ? { ...value, [INSIDE]: unpack(value) } : mapParts(value, opened);
}

/** As `pack` does, with Node's zlib, which is much quicker. */
function repacked(value: unknown) {
  const text = Buffer.from(JSON.stringify(value));
  return { bytes: text.length, deflated: deflateRawSync(text, { level: 1 }).toString("base64") };
}

/** The places in a payload, by field. All the items of a list are one field. */
function fieldsOf(value, path: Path = [], fields = new Map<string, Path[]>()) {
  for (const key of !isObject(value)
    ? []
    : Array.isArray(value)
      ? value.keys()
      : Object.keys(value)) {
    const place = [...path, key];
    const field = place.map((step) => (typeof step === "number" ? "*" : step)).join(".");
    if (!fields.has(field)) fields.set(field, []);
    fields.get(field)!.push(place);
    fieldsOf(value[key], place, fields);
  }
  return fields;
}

/** A copy with `replacement` at each of `paths`. Packed data that changed is packed again. */
function replaced(value, paths: Path[], replacement: unknown) {
  if (paths[0].length === 0) return replacement;
  const copy = Array.isArray(value) ? [...value] : { ...value };
  const byKey = new Map<string | number, Path[]>();
  for (const [key, ...rest] of paths) {
    if (!byKey.has(key)) byKey.set(key, []);
    byKey.get(key)!.push(rest);
  }
  for (const [key, rests] of byKey) copy[key] = replaced(value[key], rests, replacement);
  return byKey.has(INSIDE) ? repacked(copy[INSIDE] ?? null) : copy;
}

/** Bytes that make a number tiny, huge, negative or NaN, in base64 of the same length. */
function otherBytes(text: string) {
  const bytes = fromBase64(text);
  const edit = fc.tuple(
    fc.nat(bytes.length),
    fc.nat(bytes.length),
    fc.constantFrom(0, 1, 127, 255),
  );
  return edit.map(([start, count, byte]) =>
    toBase64(bytes.slice().fill(byte, start, start + count)),
  );
}

/** Values of the same type, which a schema is likely to let through to the drawing code. */
function lookalikes(value, field: string): fc.Arbitrary<unknown> {
  if (typeof value === "boolean") return fc.constant(!value);
  if (typeof value === "number") return fc.constantFrom(value + 1, -value, value * 2, ...NUMBERS);
  if (typeof value === "string") {
    return field.endsWith("buffers.*") ? otherBytes(value) : fc.constantFrom(...TEXTS);
  }
  if (!Array.isArray(value)) return fc.constantFrom(undefined, 1);
  return fc.constantFrom([], value.slice(1), [...value, ...value], [...value].reverse());
}

/**
 * One of the payloads with one field changed, in one place or in all. Each field is as likely as
 * any other, inside the packed data too, and most changes keep the type.
 */
export function mutatedPayloads(payloads: object[]) {
  const samples = payloads.map(opened).map((payload) => ({ payload, fields: fieldsOf(payload) }));
  const targets = samples.flatMap(({ payload, fields }) =>
    [...fields].map(([field, paths]) => ({ payload, field, paths })),
  );
  const valuesOf = (field: string) =>
    samples.flatMap(({ payload, fields }) =>
      (fields.get(field) ?? []).slice(0, 20).map((path) => valueAt(payload, path)),
    );

  const mutations = targets.map(({ payload, field, paths }) => {
    const elsewhere = fc.constantFrom(...valuesOf(field));
    return fc.nat(paths.length - 1).chain((index) => {
      const original = valueAt(payload, paths[index]);
      const replacement = fc
        .oneof(
          { weight: 5, arbitrary: lookalikes(original, field) },
          { weight: 3, arbitrary: elsewhere },
          { weight: 1, arbitrary: fc.constantFrom(undefined, null) },
          { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 1 }) },
        )
        .filter((value) => JSON.stringify(value) !== JSON.stringify(original));
      return fc.tuple(replacement, fc.boolean()).map(([value, isEverywhere]) => ({
        change: `${isEverywhere ? field : paths[index].join(".")} = ${JSON.stringify(value)?.slice(0, 60)}`,
        payload: replaced(payload, isEverywhere ? paths : [paths[index]], value),
      }));
    });
  });
  return fc.noBias(fc.oneof(...mutations));
}
