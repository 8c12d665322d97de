// What the API sends about the config, the first checks and a day with visitors.

interface Failure {
  faults?: string[];
}

interface Run {
  proposal?: Record<string, number>;
}

interface Status {
  pulses_us: Record<string, number>;
}

interface JointRanges {
  travel_deg: Point | null;
  travel_us: Point | null;
  /** Only a servo has this. */
  widest_us: Point | null;
  positions: { name: string; deg: number; us: number | null }[];
}

interface Robot {
  mechanism: string;
  tuning: Record<string, JointRanges>;
}

interface ConfigFile {
  file: string;
  text: string | null;
  values: Record<string, any> | null;
  revision: string;
  in_force: boolean;
  edited_by_hand: boolean;
  can_undo: boolean;
  can_redo: boolean;
  uses_board: boolean | null;
}

interface Found {
  name: string;
  path: string;
}

interface Choices {
  presets: { name: string; about: string; mechanism: string }[];
  boards: Found[];
  webcams: Found[];
  pi_camera: string[];
}

interface Finding {
  check: string;
  result: "ok" | "warning" | "failed";
  message: string;
  system?: string;
}

interface Dialogue {
  running: boolean;
  told: string[];
  question: { number: number; kind: "ready" | "go-on" | "direction" | "write"; text: string } | null;
  awaits: "button" | "stop" | null;
  stop_works: boolean;
  changes: string[] | null;
  written: boolean;
  failure: Failure | null;
}

interface RaceEntry {
  name: string;
  ms: number;
  robot_ms: number | null;
}

interface Invitation {
  url: string | null;
  qr: string[];
  networked: boolean;
}

// What the page's own parts share.

interface View {
  /** It has no entry in the nav. */
  unlisted?: boolean;
}

interface WizardStep {
  /** One word, for the bar of steps. */
  name: string;
  heading: string;
  element: HTMLElement;
  /** Called when it comes into sight, and when the robot is reached anew. */
  enter?(): unknown;
  /** The label of the button that leads on; none while it cannot. */
  onward(): string | null;
  /** Does what that button says. If it gives false, the step stays. */
  leave?(): Promise<boolean | void>;
}
