// How far the wizard has come, and what has been chosen in it.

import { draft } from "./drafts.js";

/** Slow enough to watch and to stop. The first checks go at this speed too. */
export const FIRST_SPEED_PERCENT = 40;

export const UNBEGUN = {
  active: false,
  step: 0,
  /** The preset that is to replace the config. With none, the config on file is kept. */
  preset: "",
  /** A CUBOTino's settings. @type {{ name: string, text: string } | null} */
  upload: null,
  /** The fields of the parts that the user has set and not yet saved, by their ids. @type {Record<string, string>} */
  picks: {},
  /** Whether the robot's latest checks are of this config. */
  checksBegun: false,
  stopWorks: false,
  /** The ids of the wizard's latest runs. @type {Record<string, number>} */
  runs: {},
};

export const course = draft("wizard.1", UNBEGUN);

/** What the chosen robot's config is made from. */
export function basis() {
  const { preset, upload } = course.now;
  return preset ? { preset, cubotino: upload?.text } : {};
}
