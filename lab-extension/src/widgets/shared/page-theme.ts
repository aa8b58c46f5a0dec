import { lab } from "d3-color";
import { LIGHT_THEME, type Theme } from "../../../../kernel-lib/src/browser";

const listeners = new Set<() => void>();

/** Tells every widget that the page's `--fl-*` colours have changed. */
export function announceThemeChange(): void {
  for (const listener of listeners) listener();
}

/** Returns the function that stops listening. */
export function onThemeChange(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function pageTheme(): Theme {
  const style = getComputedStyle(document.body);
  const read = (name: string, fallback: string): string =>
    style.getPropertyValue(`--fl-${name}`).trim() || fallback;
  const background = read("background", LIGHT_THEME.background);
  return {
    dark: isDark(background),
    background,
    text: read("text", LIGHT_THEME.text),
    mutedText: read("muted-text", LIGHT_THEME.mutedText),
    grid: read("grid", LIGHT_THEME.grid),
    font: read("font", LIGHT_THEME.font),
  };
}

/** A canvas reads any CSS colour, and gives it back in a form that d3 reads. */
function isDark(colour: string): boolean {
  const context = document.createElement("canvas").getContext("2d");
  if (!context) return false;
  context.fillStyle = colour;
  return lab(context.fillStyle).l < 50;
}
