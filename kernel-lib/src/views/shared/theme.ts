export interface Theme {
  readonly dark: boolean;
  readonly background: string;
  readonly text: string;
  readonly mutedText: string;
  readonly grid: string;
  readonly font: string;
}

export const LIGHT_THEME: Theme = {
  dark: false,
  background: "#ffffff",
  text: "#1f2328",
  mutedText: "#59636e",
  grid: "#e1e4e8",
  font: "system-ui, sans-serif",
};

export const DARK_THEME: Theme = {
  ...LIGHT_THEME,
  dark: true,
  background: "#111111",
  text: "#e6e6e6",
  mutedText: "#a0a0a0",
  grid: "#424242",
};

/** Blue and red stay apart in the common kinds of colour blindness. */
export interface Inks {
  readonly quiet: string;
  readonly low: string;
  readonly high: string;
  readonly anomalous: string;
  readonly hatch: string;
  readonly point: string;
  readonly region: string;
  readonly accent: string;
  readonly warning: string;
}

const LIGHT_INKS: Inks = {
  quiet: "#e9ebec",
  low: "#0b5cb5",
  high: "#c8231a",
  anomalous: "#7a1fa2",
  hatch: "#a9afb6",
  point: "#4a5560",
  region: "#dfe7ea",
  accent: "#3b7bb5",
  warning: "#9a5b00",
};

const DARK_INKS: Inks = {
  quiet: "#2e3236",
  low: "#4fb0ff",
  high: "#ff6a4d",
  anomalous: "#e08bff",
  hatch: "#666d75",
  point: "#b9c2cb",
  region: "#2c363c",
  accent: "#5aa2e0",
  warning: "#f0b455",
};

export function inksOf(theme: Theme): Inks {
  return theme.dark ? DARK_INKS : LIGHT_INKS;
}

export const FONT_SIZE = 11;

/** The look that Vega and Vega-Lite figures share. */
export function vegaConfig(theme: Theme): Record<string, object | string> {
  const labels = {
    labelColor: theme.mutedText,
    labelFont: theme.font,
    labelFontSize: FONT_SIZE,
    titleColor: theme.text,
    titleFont: theme.font,
    titleFontSize: FONT_SIZE,
    titleFontWeight: "normal",
  };
  return {
    background: theme.background,
    axis: { ...labels, domainColor: theme.grid, gridColor: theme.grid, tickColor: theme.mutedText },
    legend: labels,
    text: { font: theme.font, fontSize: FONT_SIZE, fill: theme.text },
  };
}
