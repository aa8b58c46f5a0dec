import { markup, Markup, type Content } from "../core/markup";

export { markup, Markup, type Content };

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
