import { countOf, formatCount } from "../core/format";
import { describeGroup, describeIncident, describeOddOnes } from "../fleet/incidents/describe";
import type { Incident } from "../fleet/incidents/incident";
import { openByAge, RECENT_DAYS } from "../fleet/incidents/recent";
import type { Survey } from "../fleet/incidents/survey";
import { printable } from "./text";

type PlaceOf = (incident: Incident) => string | undefined;

const MOST_LISTED = 10;

export function surveyJson(survey: Survey, placeOf: PlaceOf): string {
  const { incidents, oddOnes, groups, notes, synthetic } = survey;
  const described = incidents.map((incident) => ({
    ...incident,
    description: describeIncident(incident),
    place: placeOf(incident) ?? null,
    ...(survey.dismissed.has(incident.id) && { dismissed: true }),
  }));
  return `${JSON.stringify({ incidents: described, oddOnes, groups, notes, synthetic })}\n`;
}

/** What `incidents` tells a person: the news, then the rest by impact. */
export function describeSurvey(survey: Survey, placeOf: PlaceOf, listsAll = false): string {
  const { incidents, oddOnes, groups, notes, synthetic, latest } = survey;
  const isDismissed = ({ id }: Incident): boolean => survey.dismissed.has(id);
  const dismissed = incidents.filter(isDismissed);
  const { recent, earlier } = openByAge(
    incidents.filter((one) => !isDismissed(one)),
    latest,
  );
  const explained = incidents.filter(({ explainedBy }) => explainedBy !== null);
  const most = listsAll ? Infinity : MOST_LISTED;
  const linesOf = (incident: Incident): string[] => {
    const place = placeOf(incident);
    return [
      `${incident.cluster}, ${describeIncident(incident)}`,
      ...(place === undefined ? [] : [`  Where: ${place}`]),
      ...(incident.explainedBy === null ? [] : [`  Logged: ${incident.explainedBy}`]),
    ];
  };
  const headline =
    `${countOf(incidents.length, "incident")}: ${formatCount(recent.length + earlier.length)} ` +
    `open, ${formatCount(explained.length)} explained by the logs` +
    (dismissed.length > 0 ? `, ${formatCount(dismissed.length)} dismissed.` : ".");
  return [
    [
      ...(synthetic ? ["Synthetic data."] : []),
      incidents.length > 0 ? headline : describeNone(survey),
    ],
    group(`Open, provisional or in the last ${RECENT_DAYS} days`, recent, linesOf, most),
    group("Open, earlier", earlier, linesOf, most),
    group("Explained by the logs", explained, linesOf, most),
    group("Dismissed", dismissed, linesOf, most),
    group(
      "Always unlike their peers",
      describeOddOnes(oddOnes.filter(({ inGroup }) => !inGroup)),
      ({ text }) => [text],
      most,
    ),
    group(
      "Groups at a level of their own",
      groups,
      (one) => [`${one.cluster}, ${describeGroup(one)}`],
      most,
    ),
    notes.length > 0 ? ["Left out:", ...notes.map((note) => `  ${note}`)] : [],
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.map(printable).join("\n")}\n`)
    .join("\n");
}

function group<Item>(
  title: string,
  items: readonly Item[],
  linesOf: (item: Item) => string[],
  most: number,
): string[] {
  if (items.length === 0) return [];
  const lines = items.slice(0, most).flatMap(linesOf);
  if (items.length > most) lines.push(`… and ${formatCount(items.length - most)} more; add --all`);
  return [
    `${title} (${formatCount(items.length)}), greatest first:`,
    ...lines.map((line) => `  ${line}`),
  ];
}

/** "No incident." is an all-clear, so it needs every value to have been judged. */
function describeNone({ notes }: Survey): string {
  return notes.length > 0
    ? "Found no incident, but not everything could be judged."
    : "No incident.";
}
