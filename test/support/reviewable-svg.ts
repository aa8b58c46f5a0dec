const UNSEEN_ATTRIBUTES =
  / ((class|role|aria-\w+|pointer-events)="[^"]*"|transform="translate\(0,0\)"|text-anchor="start"|opacity="1")/g;
const UNPAINTED_PATHS = /<path d="[^"]*"( display="none")?\/>/g;

/** The last digits may differ from one processor to another. */
const rounded = (tag: string) =>
  tag.replace(/-?\d+\.\d+(e-\d+)?/g, (number) => String(Number(Number(number).toFixed(2))));

function withoutBareGroups(svg: string) {
  const open: string[] = [];
  return svg.replace(/<g\/>|<g\b[^>]*(?<!\/)>|<\/g>/g, (tag) => {
    if (tag === "<g/>") return "";
    if (tag !== "</g>") open.push(tag);
    return (tag === "</g>" ? open.pop() : tag) === "<g>" ? "" : tag;
  });
}

/** The same picture as Vega's SVG, with a mark a line, and the same text on every machine. */
export function reviewableSvg(svg: string) {
  // Vega numbers these through all the figures that a process draws.
  const ids = [...svg.matchAll(/ id="([^"]+)"/g)].map(([, id]) => id);
  const font = / font-family="[^"]*"/.exec(svg)?.[0] ?? "";
  const seen = svg
    .replace(UNSEEN_ATTRIBUTES, "")
    .replace(UNPAINTED_PATHS, "")
    .replaceAll(font, "")
    .replace("<svg", `<svg${font}`)
    .replace(/(?<= id="|url\(#)[^")]+/g, (id) => `id${ids.indexOf(id)}`)
    .replace(/<[^>]+>/g, rounded);
  return `${withoutBareGroups(seen).replace(/><(?!\/)/g, ">\n<")}\n`;
}
