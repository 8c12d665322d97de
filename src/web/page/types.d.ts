// What the API sends; docs/api.md describes it.

type Rgb = [number, number, number];
type Point = [number, number];
/** Six colours, for the letters U R F D L B. */
type Palette = Rgb[];

interface Failure {
  error: string;
  message: string;
  stickers?: number[];
}

interface FaceShot {
  file: string;
  colours: Rgb[] | null;
  corners: Point[] | null;
}

interface RunSummary {
  id: number;
  job: string;
  simulated: boolean;
  started_unix_s: number;
  outcome: "solved" | "done" | "failed" | "stopped" | null;
  error: string | null;
  message: string | null;
  ms: number;
  method: string | null;
  pattern: string | null;
  /** Only a whole record has this, and not those of the first release. */
  pictures?: string[];
}

interface Run extends RunSummary {
  stage: string | null;
  stages: { name: string; ms: number }[];
  faces: (FaceShot | null)[];
  cube: string | null;
  doubtful: number[];
  colours: Palette | null;
  moves: string | null;
  steps: { name: string; turn: string; ms: number }[];
  steps_done: number;
  lying: string | null;
  decisions: string[];
  speed_percent: number | null;
  teaching?: { name: string; moves: string; end_step: number }[] | null;
}

interface Tally {
  solves: number;
  solved: number;
  mean_ms: number | null;
  best_ms: number | null;
}

interface Totals extends Tally {
  runs: number;
  methods: Record<string, Tally>;
}

interface Step {
  name: string;
  turn: string;
  joints: string[];
}

/** What lies in the robot. The daemon owns it, and no view keeps a copy. */
interface CubeStatus {
  revision: number;
  lying: string | null;
  held: string | null;
  colours: Palette | null;
  source: "seen" | "told" | "moves" | null;
  run: number | null;
}

interface RaceStatus {
  run: number;
  ms: number;
  finished: boolean;
  robot_ms: number | null;
  robot_failed: boolean;
}

interface Status {
  state: "setup" | "starting" | "idle" | "busy" | "stopped" | "fault";
  reason: Failure | null;
  warnings: string[];
  devices: Record<string, Failure | null>;
  simulated: boolean;
  joints: Record<string, number>;
  run: Run | null;
  last_run: Run | null;
  paused: boolean;
  cube: CubeStatus;
  race: RaceStatus | null;
  steps: Step[];
  in_view: boolean;
  loop: { job: string; in_s: number } | null;
  generation: number;
}

interface Robot {
  joints: string[];
  steps: string[];
  patterns: string[];
  cameras: string[];
  spots: boolean;
  role: "owner" | "visitor";
}

interface SpotView {
  size: Point | null;
  spots: { name: string; at: Point; colour: Rgb | null }[];
  why: string | null;
}

interface PhotoReading {
  faces: ({ colours: Rgb[] | null; why: string | null } | null)[];
  cube: string | null;
  colours: Palette | null;
  doubtful: number[];
  refusal: string | null;
}

interface CameraView {
  size: Point | null;
  corners: Point[] | null;
  colours: Rgb[] | null;
  why: string | null;
  pictures?: SpotView[];
}

interface CalibrationFile {
  file: string;
  values: {
    colours?: Record<string, string | Rgb>;
    grid?: { corners?: Point[]; size?: Point };
    picture?: { rotation?: number; mirror?: boolean };
    camera?: { exposure?: number; white_balance?: number };
  };
}

interface Diagram {
  view: "corner" | "top";
  stickers: string;
  arrows: Point[];
}

interface Hint {
  stages: string[];
  next: string | null;
  case: string | null;
  partway: boolean;
  setup: string;
  algorithm: string;
  why: string;
  reasons: string[];
  solved: boolean[];
  goal: boolean[];
  diagram: Diagram | null;
  pairs: { name: string; chosen: boolean }[];
}

interface TutorAnswer {
  stickers: string;
  states: { move: string; stickers: string }[];
  undo: string;
  hint: Hint;
}

// What the page's own parts share.

/** A cube in the making, which need not be a possible one. */
interface Painting {
  stickers: string;
  palette: Palette;
  /** The stickers in doubt, or at fault. */
  marked: number[];
  /** The refused scan that it began as. */
  scan?: { id: number; cube: string; faces: (FaceShot | null)[]; bySpots: boolean };
}

/** How one sticker is drawn. */
interface Look {
  rgb: Rgb | null;
  /** Of its colour, where that is one of a palette. */
  name?: string;
  marked?: boolean;
}

/** An entry of the nav, and what it shows. It learns of the robot from link.js. */
interface View {
  /** What follows the # in its address. */
  name: string;
  title: string;
  forOwner?: boolean;
  /** Each fills the window, and all but one are hidden. */
  screens: HTMLElement[];
  /** Called when it comes into sight, and when it goes. */
  show?(visible: boolean): void;
}
