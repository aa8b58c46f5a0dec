import type { Place } from "./error";
import { countHostlist, expandHostlist, tryHostlist } from "./hostlist";
import { guarded } from "./table/write-csv";

/**
 * One term of a node list: a name, a range of numbers such as `13-16`, or a Slurm hostlist such as
 * `dahu-[13-16]`. Commas, spaces, slashes and semicolons part the terms.
 */
export interface Term {
  readonly text: string;
  readonly kind: "name" | "range" | "hostlist";
}

/** A name that is known is taken as it stands, whatever it looks like. */
export type IsKnown = (name: string) => boolean;

const noneKnown: IsKnown = () => false;

/** A whole item in double quotes, in which a quote is doubled. */
const QUOTED = /("(?<=(?:^|[/;,])\s*")(?:[^"]|""){0,1000}")(?=\s*(?:[/;,]|$))/;
// A look-ahead leaves nothing to backtrack to, which for a huge name could overflow V8's stack.
const TERM = /(?:\[[^\][]*\]|(?=([^\s,[]{1,1000}))\1|\[)+/g;

/** The names in a node list, in order. */
export function parseNodeList(list: string, isKnown: IsKnown = noneKnown, place?: Place): string[] {
  const terms = nodeTerms(list, isKnown);
  const hostlistOf = ({ text, kind }: Term): string => (kind === "range" ? `[${text}]` : text);
  // Counted together first, so that one limit holds for the whole list.
  const patterns = terms.filter(({ kind }) => kind !== "name");
  countHostlist(patterns.map(hostlistOf).join(","), place);
  return terms.flatMap((term) =>
    term.kind === "name" ? term.text : expandHostlist(hostlistOf(term), place),
  );
}

export function nodeTerms(list: string, isKnown: IsKnown): Term[] {
  if (isKnown(list)) return [named(list)];
  // In `rack1/n[1-4]` the slash belongs to the names, if there are such nodes.
  const withSlashes = /[/;]/.test(list) ? tryHostlist(list) : [];
  if (withSlashes.length > 0 && withSlashes.every(isKnown)) return withSlashes.map(named);
  return listItems(list, /[/;]/, isKnown).flatMap((item) =>
    item.kind === "name" ? item : termsIn(item.text, isKnown),
  );
}

/** The names in a list that has no ranges or hostlists, such as one of clusters. */
export function parseNameList(list: string, isKnown: IsKnown): string[] {
  return isKnown(list) ? [list] : listItems(list, /[/;,]/, isKnown).map(({ text }) => text);
}

/** A list that reads back as these names, whichever nodes its reader knows. */
export function formatNodeList(names: readonly string[]): string {
  const isPlain = (name: string): boolean =>
    /^[^\s,;/[\]"–]{1,255}$/.test(name) && !isRange(name) && !isAll(name) && guarded(name) === name;
  return names.map((name) => (isPlain(name) ? name : `"${name.replaceAll('"', '""')}"`)).join("/");
}

/** Whether a list stands for everything. */
export function isAll(list: string): boolean {
  return /^(?:all(?:\.0?)?|\*)$/i.test(list.normalize("NFKC"));
}

const named = (text: string): Term => ({ text, kind: "name" });
const isRange = (text: string): boolean => /^\d+-\d+$/.test(text);

function listItems(list: string, separator: RegExp, isKnown: IsKnown): Term[] {
  // Splitting on a group puts what it matched at the odd places.
  return list.split(QUOTED).flatMap((part, index) => {
    if (index % 2 === 1) {
      const name = part.slice(1, -1).replaceAll('""', '"');
      return named(isKnown(part) && !isKnown(name) ? part : name);
    }
    const items = part.split(separator).map((item) => item.trim());
    return items
      .filter(Boolean)
      .map((text): Term => ({ text, kind: isKnown(text) ? "name" : "hostlist" }));
  });
}

function termsIn(item: string, isKnown: IsKnown): Term[] {
  const typed = item.replace(/(?<=\d) ?([-–]) ?(?=\d)/g, "$1").match(TERM) ?? [];
  return typed.map((term) => {
    if (isKnown(term)) return named(term);
    // Word processors turn a hyphen into a dash.
    const text = term.replaceAll("–", "-");
    if (isKnown(text)) return named(text);
    return { text, kind: isRange(text) ? "range" : "hostlist" };
  });
}
