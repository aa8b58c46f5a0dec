/** Vega picks the format by how round each tick is. */
export const timeAxisLabels: Readonly<Record<string, string>> = {
  year: "%b %Y",
  quarter: "%b %Y",
  month: "%b %Y",
  week: "%-d %b %Y",
  date: "%-d %b",
  hours: "%H:%M",
  minutes: "%H:%M",
  seconds: "%H:%M:%S",
};
