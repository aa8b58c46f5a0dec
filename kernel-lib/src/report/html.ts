import { markup, Markup, type Content } from "../core/markup";

export { markup, Markup, type Content };

/** Data for the page's script. With no `<` in it, nothing can end the element early. */
export function jsonElement(value: unknown, id?: string): Markup {
  const json = new Markup(JSON.stringify(value).replaceAll("<", "\\u003c"));
  return markup`<script type="application/json"${id !== undefined && markup` id="${id}"`}>${json}</script>`;
}

export function table(headings: readonly Content[], rows: readonly Content[][]): Markup {
  const head = headings.map((heading) => markup`<th scope="col">${heading}</th>`);
  // A phone shows a row as a card, with no headings above its cells.
  const labels = headings.map((text) => typeof text === "string" && markup` data-label="${text}"`);
  const body = rows.map(
    (row) =>
      markup`<tr>${row.map((cell, column) => markup`<td${labels[column]}>${cell}</td>`)}</tr>`,
  );
  return markup`<div class="scrolls"><table><thead><tr>${head}</tr></thead>
    <tbody>${body}</tbody></table></div>`;
}
