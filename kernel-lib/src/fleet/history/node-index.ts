import { folded } from "./look-alikes";

/** The nodes of one cluster, found by any spelling that fits just one of them. */
export class NodeIndex {
  private readonly nodes = new Set<string>();
  /** Null where several nodes share a spelling. */
  private readonly bySpelling = new Map<string, string | null>();

  constructor(private readonly cluster: string) {}

  add(node: string): void {
    if (this.nodes.has(node)) return;
    this.nodes.add(node);
    const plain = plainly(node);
    const number = /(?<!\d)\d+$/.exec(plain)?.[0];
    for (const spelling of new Set([plain, number ?? plain])) {
      this.bySpelling.set(spelling, this.bySpelling.has(spelling) ? null : node);
    }
  }

  has(node: string): boolean {
    return this.nodes.has(node);
  }

  /** In cluster dahu, `13`, `013`, `dahu-13` and `dahu-13.example.org` all find one another. */
  find(name: string): string | undefined {
    if (this.nodes.has(name)) return name;
    const plain = plainly(name);
    const prefix = this.cluster.toLowerCase();
    const rest = plain.startsWith(prefix) ? plain.slice(prefix.length) : "";
    const number = /^[-_]?(\d+)$/.exec(rest)?.[1];
    const found = this.bySpelling.get(plain);
    if (found !== undefined || number === undefined) return found ?? undefined;
    const numbered = this.bySpelling.get(number);
    return numbered && plainly(numbered) === number ? numbered : undefined;
  }
}

/** Without case, domain or zero padding, nor the `.0` that pandas adds to whole numbers. */
function plainly(name: string): string {
  return folded(name)
    .replace(/\.[a-z].*$/, "")
    .replace(/(?<!\d)0+(?=\d)/g, "");
}
