// Package moea holds the vocabulary of multi-objective optimisation and the
// ask/tell engine that every driver shares.
//
// A [Problem] names variables (X), objectives (F) and constraints (G). Each
// evaluation is recorded in the [Archive] as a [Solution], in the user's units
// and signs. The search sees it as a [Point], with variables scaled to the unit
// box and every objective minimised.
//
// The [Engine] hands out designs and takes their results. It calls a
// [Selection] to keep a population, an [Operator] to breed from it and a
// [Store] to keep the run. [Engine.Run] drives it with an [Evaluator].
//
// The variables, the records of calls and the workers have packages of their own: [space], [record]
// and [runner]. This one has aliases for the names of theirs that most programs need.
//
// Most programs start from the paretogen package, which assembles these parts.
package moea
