import {
  packTrial,
  unpackTrial,
  type TuningPayload,
  type Study,
} from "../../../../kernel-lib/src/browser";

/** Keeps a study and the output that a notebook saves of it at the same trials. */
export class SavedTrials {
  /** Each packed trial's index in the study, so that it is unpacked only once. */
  private readonly indices = new Map<string, number>();

  constructor(private readonly study: Study) {}

  /** The study also gains any trials that another view of the output has put there. */
  amend(saved: TuningPayload): TuningPayload | undefined {
    const { study, indices } = this;
    const held = new Set(
      saved.trials.map((packed) => {
        const index = indices.get(packed.deflated) ?? study.add(unpackTrial(study.plan, packed));
        indices.set(packed.deflated, index);
        return index;
      }),
    );
    const lacking = study.trials.filter((_, index) => !held.has(index)).map(packTrial);
    return lacking.length > 0 ? { ...saved, trials: [...saved.trials, ...lacking] } : undefined;
  }
}
