/**
 * JSON with U+FFFD for each lone surrogate, such as half an emoji. Python reads one, but then
 * cannot write the notebook that holds it.
 */
export function wellFormedJson(value: unknown, indent?: number): string {
  // `stringify` escapes only the surrogates that are alone. An escaped backslash is passed over.
  return JSON.stringify(value, null, indent).replace(/\\(?:\\|ud[89a-f]..)/g, (escape) =>
    escape === "\\\\" ? escape : "\uFFFD",
  );
}
