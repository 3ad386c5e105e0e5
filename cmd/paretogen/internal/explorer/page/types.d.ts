// The data that view.go sends, and the shapes that the modules share.

type Kind = "front" | "predicted" | "dominated" | "infeasible" | "failed";

interface Design {
  /** 0 for a prediction. */
  id: number;
  kind: Kind;
  x: number[];
  /** The variables that have no value in it. */
  absent?: number[];
  /** One value per output, or none if the run has no values for it. */
  y: number[];
  sd?: number[];
  extremes?: Extremes;
  /** Whether its values, measured or predicted, break one of the study's constraints. */
  breaks?: boolean;
  /** The probability of meeting the constraints and, in an answer, the limits. */
  p: number;
  /** The version of the run, the limits and the tolerances that it was described under, as text. */
  terms?: string;
  /** Those of the run whose models described it. */
  era?: number;
  version?: number;
  /** The evaluation that the user knew it as, until it is described. */
  was?: number;
  /** The share of parts that meet them, if tolerances were given. */
  within?: number;
  cell: number;
  detail?: Detail;
  note?: string;
  /** The case and level of a call that is pending or has failed, and how far the run had come. */
  stage?: string;
  elapsed?: number;
  error?: string;
  log?: string;
  folder?: string;
}

interface Extreme { y: number; sd?: number; case?: string }

/** The least and the greatest value over a design's cases, by the position of each output that is no objective. */
type Extremes = Partial<Record<number, [least: Extreme, greatest: Extreme]>>;

interface InCase { name: string; id: number; y: number[]; sd?: number[] }

/** Some of an array's values, and their positions. Its name is that of a case, or of data. */
interface Trace { name: string; at: number[]; y: (number | null)[]; sd?: (number | null)[] }

/** governing names a case for each output: "" for a mean, and null where the cases agree. curves has the traces of each array, the one to show first. */
interface Detail { cases: InCase[]; governing: (string | null)[]; curves: Trace[][] }

/** An output that picks the greatest or the least value of a stretch of an array. */
interface Bound { output: number; from: number; to: number; greatest: boolean; least: boolean; absolute: boolean }

interface Curve { name: string; unit: string; size: number; bounds: Bound[]; data: Trace[] }

interface Expense { name: string; calls: number; cost: number }

interface Pin { label: string; design: Design }

interface Variable {
  name: string;
  unit: string;
  min: number;
  max: number;
  log: boolean;
  whole: boolean;
  step: number;
  choices?: string[];
  values?: number[];
  given: boolean;
  optional: boolean;
  /** The value of a condition that the page opens with. */
  first: number;
}

interface Tolerance { size: number; relative: boolean }

/** Bounds on an output or a variable; those of choices are positions. A side that is missing is open. */
interface Limit { min?: number; max?: number }

/** An objective or a constraint. Its bounds are the study's. */
interface Output extends Limit { name: string; unit: string; maximize: boolean; target?: number; log: boolean }

interface Milestone { elapsed: number; value: number }

interface Run {
  version: number;
  /** It changes whenever the run has done more than grow. */
  era: number;
  name: string;
  variables: Variable[];
  /** The objectives come first. */
  outputs: Output[];
  objectives: number;
  arrays: Curve[];
  cases: number;
  levels: Expense[];
  caseCosts: Expense[];
  confidence: number;
  canVerify: boolean;
  byHand: boolean;
  pending: Design[];
  aside: Record<number, string>;
  /** Whether evaluated designs have estimated means. */
  noisy: boolean;
  evaluations: number;
  counts: Partial<Record<Kind | "incomplete", number>>;
  designs: Design[];
  start: Design | null;
  baseline: Design | null;
  progress: Milestone[];
  /** The evaluations so far or, with levels, their cost. */
  elapsed: number;
  operators: { operator: string; evaluations: number; front: number }[];
  priors: { name: string; weights: Milestone[] }[];
}

interface Forecast { version: number; era: number; baseline: Design | null; given: Record<string, number>; cell: number; predicted: Design[]; estimated: Record<number, Extremes>; note?: string }

interface Standing { state: string; reason: string; calls: number; cost: number; budget: number | null; in_progress: number; trend: string }

interface Check { number: number; promised: Design; running: boolean; seconds: number; waiting?: string; actual?: Design; apart?: boolean; error?: string }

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
interface Source { answer(wish: Wish): Promise<Design>; describe(designs: number[][]): Promise<Design[]>; forecast(): Promise<Forecast> }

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
  /** Whether a drag from a place sets a limit, so that a finger there does not scroll. */
  brushes?(from: Point): boolean;
  /** Handles a click, and says whether it did. Otherwise the nearest design is chosen. */
  click?(at: Point): boolean;
  /** Handles an arrow key. */
  nudge?(by: Point): void;
}
