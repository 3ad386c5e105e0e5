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
  note?: string;
  error?: string;
  log?: string;
}

interface Variable { name: string; min: number; max: number; log: boolean; whole: boolean; choices?: string[] }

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

interface Forecast { version: number; predicted: Design[]; note?: string }

/** A value for each objective, or null where any will do; or the index of the one to make best. */
type Wish = (number | null)[] | number;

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
