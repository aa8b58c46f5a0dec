import { packageVersion } from "../jupyter/locations";
import { countOf } from "../support/format";
import { markup, table, type Markup } from "./html";
import type { Report } from "./pages";

/** What it takes to make the report again. Nothing here tells when or where it was made. */
export function provenance({ inputs, plan }: Report): Markup {
  const { record, warnings } = inputs;
  const { metrics, clusters, singleFile, suggestedLogs } = plan;
  const unrecorded = { changelog: undefined, outliers: undefined, timeoutSeconds: undefined };
  const own = { metrics, clusters, singleFile, suggestedLogs };
  const all = { ...plan.test, ...plan.reading, ...unrecorded, ...own };
  const options = Object.entries(all)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .sort();
  const rows = record.map(({ role, name, sha256 }) => [
    role,
    name,
    markup`<code class="wraps">${sha256}</code>`,
  ]);
  const warned = markup`<details><summary>${countOf(warnings.length, "warning")} about the inputs</summary>
    <ul>${warnings.map((warning) => markup`<li>${warning}</li>`)}</ul></details>`;
  return markup`<footer><h2>Made from</h2>
    ${table(["Input", "Name", "SHA-256"], rows)}${warnings.length > 0 && warned}
    <p class="note">fleetlens ${packageVersion()} · ${options.join(" · ")}</p></footer>`;
}
