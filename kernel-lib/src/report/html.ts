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

/** Data for the page's script. With no `<` in it, nothing can end the element early. */
export function jsonElement(value: unknown): Markup {
  const json = new Markup(JSON.stringify(value).replaceAll("<", "\\u003c"));
  return markup`<script type="application/json">${json}</script>`;
}

export function table(headings: readonly Content[], rows: readonly Content[][]): Markup {
  const head = headings.map((heading) => markup`<th scope="col">${heading}</th>`);
  const body = rows.map((row) => markup`<tr>${row.map((cell) => markup`<td>${cell}</td>`)}</tr>`);
  return markup`<div class="scrolls"><table><thead><tr>${head}</tr></thead>
    <tbody>${body}</tbody></table></div>`;
}
