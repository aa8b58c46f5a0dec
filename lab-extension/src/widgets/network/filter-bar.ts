import type { Filters, Layout } from "../../../../kernel-lib/src/browser";
import { element, labelled, select, setChoices, slider, type Choice } from "../shared/dom";
import type { NetworkSession, Panel } from "./session";

const ALL_PLANES = -1;

/** Slices, spread and link directions: the ways to see inside a dense machine. */
export function createFilterBar(session: NetworkSession): Panel {
  // A focus shows through every filter, so it would hide what these controls do.
  const setFilters = (change: Partial<Filters>): void =>
    session.update({ filters: { ...session.state().filters, ...change }, focus: undefined });
  const slicings = select([], "", (index) => setFilters({ slicing: +index, plane: undefined }));
  const plane = slider({ min: ALL_PLANES, max: 0 }, (index) =>
    setFilters({ plane: index === ALL_PLANES ? undefined : index }),
  );
  const planeName = element("output", { className: "fl-plane-name" });
  const spread = slider({ min: 0, max: 1, step: 0.05 }, (spread) => setFilters({ spread }));
  const directions = select<string>([], "", (value) =>
    setFilters({ direction: value === "all" ? undefined : value === "none" ? value : +value }),
  );
  const planeLabel = labelled("Plane", plane);
  planeLabel.append(planeName);
  const spreadLabel = labelled("Spread", spread);
  const sliceControls = [labelled("Slice by", slicings), planeLabel, spreadLabel];
  const node = element(
    "div",
    { className: "fl-controls fl-needs-webgl" },
    ...sliceControls,
    labelled("Links", directions),
  );

  let listed: Layout | undefined;
  return {
    node,
    refresh({ layout }) {
      const { filters, look } = session.state();
      if (layout !== listed) {
        listed = layout;
        const numbered = (name: string, index: number): Choice => [String(index), name];
        const names = layout.slicings.map(({ name }) => name);
        setChoices(slicings, names.map(numbered), String(filters.slicing));
        const kinds: Choice[] = [
          ["all", "All"],
          ...layout.directions.map(numbered),
          ["none", "None"],
        ];
        setChoices(directions, kinds, String(filters.direction ?? "all"));
        for (const control of sliceControls) control.hidden = names.length === 0;
        spreadLabel.hidden ||= look.flat === true;
      }
      const planes = layout.slicings.at(filters.slicing)?.planes ?? [];
      plane.max = String(planes.length - 1);
      plane.valueAsNumber = filters.plane ?? ALL_PLANES;
      planeName.value = filters.plane === undefined ? "all" : planes[filters.plane];
      plane.ariaValueText = planeName.value;
      spread.valueAsNumber = filters.spread;
    },
  };
}
