import { range } from "d3-array";
import { countOf, formatNumber } from "../../../core/format";
import { DAY } from "../../../core/time/zones";
import type { Alert } from "../../../fleet/alerts/alert";
import { findAlerts } from "../../../fleet/alerts/find";
import { detect } from "../../../fleet/detect/detect";
import type { ResultRow } from "../../../fleet/detect/rows";
import type { History } from "../../../fleet/history/history";
import type { Exercise } from "../exercise";
import type { Lesson, Scene, Values } from "../lesson";
import type { Layer, Plot, Point } from "../plot";
import { dailyHistory, dayOf, normalNoise } from "../simulated-history";
import { seriesLayers } from "./series-layers";

type Name = "loss" | "healthy" | "broken";

const NIGHTS = 120;
const NODES = 8;
/** The first of the history. */
const NODE = "1";
const USUAL = 100;
const NOISE = 0.01;
const SEED = 7;
/** Puts a name under its ring, in units of speed. */
const NAME_DROP = 13;
const HEALTHY = { min: 15, max: 75 };

const nights = (count: number): string => countOf(count, "night");

export const brokenNode: Lesson<Name> = {
  question: "A node is broken for weeks. On how many nights do you hear of it?",
  synthetic: true,
  controls: {
    loss: { label: "Speed lost", min: 0, max: 60, step: 1, initial: 20, format: (n) => `${n}%` },
    healthy: { label: "Healthy before", ...HEALTHY, step: 1, initial: 30, format: nights },
    broken: { label: "Broken for", min: 1, max: 40, step: 1, initial: 35, format: nights },
  },
  scene,
  exercise,
};

const isBroken = (night: number, { healthy, broken }: Values<Name>): boolean =>
  night > healthy && night <= healthy + broken;

function fleetWith(values: Values<Name>, nodes = NODES): History {
  // The fault takes its noise along, so that moving it later never costs an alarm by chance.
  const faultNoise = normalNoise(SEED + 1, values.broken);
  const speed = normalNoise(SEED, nodes * NIGHTS).map((noise, row) =>
    row < NIGHTS && isBroken(row + 1, values)
      ? USUAL * (1 - values.loss / 100) * (1 + NOISE * faultNoise[row - values.healthy])
      : USUAL * (1 + NOISE * noise),
  );
  return dailyHistory({ speed }, NIGHTS);
}

const judge = (history: History): ResultRow[] => detect(history).rows({ node: NODE });

function countAlarms(rows: readonly ResultRow[], values: Values<Name>): number {
  return rows.filter((row) => row.verdict === "low" && isBroken(dayOf(row), values)).length;
}

/** The first night on which an alert is open, and the first on which it no longer is. */
function spanOf({ opened, resolved }: Alert): [from: number, to: number] {
  return [opened.getTime() / DAY, resolved ? resolved.getTime() / DAY : NIGHTS + 1];
}

function isOpen(alerts: readonly Alert[], night: number): boolean {
  return alerts.map(spanOf).some(([from, to]) => night >= from && night < to);
}

function scene(values: Values<Name>): Scene<Name> {
  const { loss, healthy, broken } = values;
  const history = fleetWith(values);
  const rows = judge(history);
  const { open, resolved } = findAlerts(history);
  const alerts = [...resolved, ...open].filter(
    ({ severity, nodes }) => severity === "fault" && nodes.includes(NODE),
  );
  const last = healthy + broken;
  const openNights = range(healthy + 1, last + 1).filter((night) => isOpen(alerts, night));
  const sdOn = (night: number): string => formatNumber(rows[night - 1].sd ?? NaN, 2);
  const outOfBroken = (count: number): string => `${count} of ${nights(broken)}`;
  const axes: Omit<Plot, "layers"> = {
    x: { title: "Night", domain: [0, NIGHTS + 1] },
    y: { title: "Speed", domain: [25, 140] },
    height: 280,
  };
  const level = USUAL - (USUAL * loss) / 100;
  const fault: Point = [healthy + 1, level];
  const repair: Point = [last + 1, USUAL];
  const names: Layer[] = [
    { shape: "text", at: [fault[0], level - NAME_DROP], text: "fault", ink: "point" },
    { shape: "text", at: repair, text: "repair", ink: "point" },
  ];
  // The key need not explain a verdict that no run has.
  const verdicts = seriesLayers(rows, "speed").filter(
    (layer) => layer.label !== "high" || rows.some(({ verdict }) => verdict === "high"),
  );
  return {
    plots: [
      { ...axes, title: "The test learns from every run", layers: verdicts },
      {
        ...axes,
        title: "An alert keeps the healthy level",
        layers: [...alertLayers(rows, alerts), ...names],
      },
    ],
    handles: [
      {
        label: "The fault",
        plot: 1,
        at: fault,
        x: "healthy",
        y: "loss",
        valuesAt: ([night, speed]) => [night - 1, 100 - (100 * speed) / USUAL],
      },
      {
        label: "The repair",
        plot: 1,
        at: repair,
        x: "broken",
        valuesAt: ([night, speed]) => [night - 1 - healthy, speed],
      },
    ],
    readout: [
      { label: "The test alarms on", value: outOfBroken(countAlarms(rows, values)), ink: "low" },
      { label: "Its σ, before and after", value: `${sdOn(healthy + 1)} → ${sdOn(last + 1)}` },
      {
        label: "An alert is open on",
        value: outOfBroken(openNights.length),
        ink: "warning",
      },
      { label: "The alert", value: describeFate(alerts.at(0)) },
    ],
  };
}

function alertLayers(rows: readonly ResultRow[], alerts: readonly Alert[]): Layer[] {
  const dots = (areOpen: boolean): Point[] =>
    rows
      .filter((row) => isOpen(alerts, dayOf(row)) === areOpen)
      .map((row) => [dayOf(row), row.measured.speed]);
  const levels = alerts.map((alert): Layer => {
    const [from, to] = spanOf(alert);
    const level = alert.series.find(({ node }) => node === NODE)?.expected ?? null;
    const points = level === null ? [] : [from, to].map((night): Point => [night, level]);
    return { shape: "line", points, dashed: true, ink: "warning", label: "frozen level" };
  });
  return [
    ...levels,
    { shape: "dots", points: dots(false), ink: "point" },
    { shape: "dots", points: dots(true), ink: "warning", label: "alert open" },
  ];
}

function describeFate(alert: Alert | undefined): string {
  if (!alert) return "never opens";
  const [from, to] = spanOf(alert);
  return `opens on night ${from}, ${alert.resolved ? `resolves on ${to}` : "stays open"}`;
}

function exercise(): Exercise {
  const [loss, wanted] = [50, 4];
  const healthyFor = (alarms: number): number =>
    range(HEALTHY.min, HEALTHY.max + 1).find((healthy) => {
      const values = { loss, healthy, broken: 2 * wanted };
      return countAlarms(judge(fleetWith(values, 1)), values) >= alarms;
    }) ?? NaN;
  const answer = healthyFor(wanted);
  return {
    question: `A node loses ${loss}% of its speed, and nobody repairs it. How many healthy nights must it have behind it for the test to alarm on ${wanted} nights? Give the fewest, to within two nights.`,
    answer,
    tolerance: 2,
    moral: `It takes ${answer} healthy nights to buy ${wanted} alarms, and a greater loss buys no more, because σ grows with the loss. The test tells you that something changed. To hear that it is still wrong, you need an alert.`,
    mistakes: [
      { answer: healthyFor(wanted - 1), hint: "That buys one alarm too few. Go on to the right." },
      { answer: healthyFor(wanted + 1), hint: "That buys one alarm more than you need." },
    ],
    hint: `Set the loss to ${loss}%. Then move the fault later, night by night, and watch on how many nights the test alarms.`,
  };
}
