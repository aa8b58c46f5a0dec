/** Text that is already markup. Everything else that enters `markup` is escaped. */
export class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | undefined | readonly Content[];

/** A template whose values stay text, in elements and in quoted attributes. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = parts.map((part) => part.replace(/\n\s*/g, "\n"));
  return new Markup(unindented.map((part, index) => part + render(values[index])).join(""));
}

function render(content: Content): string {
  if (content === false || content === undefined) return "";
  if (content instanceof Markup) return content.text;
  if (typeof content === "object") return content.map(render).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}
