// The data that view.go sends, and the shapes that the modules share.

type Kind = "front" | "predicted" | "dominated" | "infeasible" | "failed";

interface Design {
  /** 0 for a prediction. */
  id: number;
  kind: Kind;
  x: number[];
  /** The variables that have no value in it. */
  absent?: number[];
  /** One value per output, or none after a failure. */
  y: number[];
  sd?: number[];
  /** The probability of meeting the constraints and, in an answer, the limits. */
  p: number;
  /** The limits that p is for, as text. Without it, p is for the constraints alone. */
  under?: string;
  /** The share of parts that meet them, if tolerances were given. */
  within?: number;
  cell: number;
  /** A single measurement in a noisy run. */
  once?: boolean;
  note?: string;
  error?: string;
  log?: string;
  folder?: string;
}

interface Pin { label: string; design: Design }

interface Variable {
  name: string;
  min: number;
  max: number;
  log: boolean;
  whole: boolean;
  step: number;
  choices?: string[];
  values?: number[];
  given: boolean;
  optional: boolean;
}

interface Tolerance { size: number; relative: boolean }

/** Bounds on an output. A side that is missing is open. */
interface Limit { min?: number; max?: number }

/** An objective or a constraint. Its bounds are the study's. */
interface Output extends Limit { name: string; maximize: boolean; target?: number; log: boolean }

interface Milestone { evaluations: number; value: number }

interface Run {
  version: number;
  name: string;
  variables: Variable[];
  /** The objectives come first. */
  outputs: Output[];
  objectives: number;
  confidence: number;
  canVerify: boolean;
  byHand: boolean;
  pending: Design[];
  aside: number[];
  trend: string;
  /** Whether evaluated designs have estimated means. */
  noisy: boolean;
  evaluations: number;
  counts: Partial<Record<Kind, number>>;
  designs: Design[];
  start: Design | null;
  progress: Milestone[];
  operators: { operator: string; evaluations: number; front: number }[];
  priors: { name: string; weights: Milestone[] }[];
}

interface Forecast { version: number; given: Record<string, number>; cell: number; predicted: Design[]; note?: string }

interface Standing { state: string; reason: string; calls: number; budget: number | null; in_progress: number; failed: number }

interface Check { number: number; promised: Design; running: boolean; seconds: number; waiting?: string; actual?: Design; error?: string }

interface Pulse { version: number; standing: Standing; check: Check | null }

interface Explanation {
  outputs: { name: string; importance: number[]; credible: boolean }[];
  front: number;
  shared: { variable: number; low: number; high: number }[];
  pressed: { variable: number; upper: boolean; value: number; designs: number }[];
}

interface Offline { run: Run; standing: Standing; forecasts: Forecast[]; explanation: Explanation | null }

/** What the user asks for. With none of near, best and own, it is a balanced compromise. */
interface Wish {
  /** A value for each objective, or null where any will do. stay says that they are only those of the design before. */
  near?: (number | null)[];
  stay?: boolean;
  best?: number;
  /** A design to predict, and the name of the variable that has just been set in it. */
  own?: number[];
  changed?: string;
}

/** Where answers come from: the server, or a report's own data. */
interface Source { answer(wish: Wish): Promise<Design>; forecast(): Promise<Forecast> }

/** If it goes by ratios, both ends have the same sign. */
type Span = [low: number, high: number, byRatios?: boolean];
type Point = [x: number, y: number];
type Pen = CanvasRenderingContext2D;

/** One way to draw the front, at one size. */
interface View {
  hint: string;
  /** Draws the axes, under the designs. */
  frame(pen: Pen): void;
  /** Whether the design is within the axes. */
  holds(design: Design): boolean;
  draw(pen: Pen, design: Design): void;
  /** Draws whatever goes over the designs. */
  finish?(pen: Pen): void;
  highlight(pen: Pen, design: Design, color: string, label: string): void;
  distance(design: Design, at: Point): number;
  /** Returns what a drag from a place does, if anything. */
  drag(from: Point): ((to: Point) => void) | null;
  /** Handles a click, and says whether it did. Otherwise the nearest design is chosen. */
  click?(at: Point): boolean;
  /** Handles an arrow key. */
  nudge?(by: Point): void;
}
