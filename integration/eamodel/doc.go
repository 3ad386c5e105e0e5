// Package eamodel lets an eaopt GA learn from its evaluations, and gives it several objectives.
//
// An ordinary program changes one line:
//
//	err := eamodel.Minimize(ctx, ga, newGenome, paretogen.Options{}) // was ga.Minimize(newGenome)
//
// eaopt keeps its loop, its model, islands, migration, speciation and generation count. A surrogate chooses among many children of the
// genome's own Mutate and Crossover, and those take the share of the calls that they earn. A cheap fitness gets a few seconds of such learning.
//
// A [Model] offers more: named objectives and constraints, the whole front and, if the problem lists
// its variables, paretogen's learned operators and queries for a trade-off.
//
//	model, err := eamodel.New(problem, paretogen.Options{})
//	...
//	err = ga.Minimize(model.Attach(ctx, ga, newGenome))
//	...
//	for _, s := range model.Front() { fmt.Println(s.Genome, s.F) }
//
// # Cheap and dear fitnesses
//
// The first population is timed once. A fitness is dear if a call takes 1 ms or more, unless Algorithm.Effort says
// otherwise. Learning then goes on to the end, and memory grows with every call.
//
// A cheap fitness gets a few seconds of learning, which is rationed by counting its work, so that a seeded GA is
// repeatable. After that, the calls at least double from one fit to the next, and the GA runs as it did before, repeats
// included. With variables, the inverse models breed without a surrogate. Memory stays under 200 MB unless there is a
// Store, because after some thousands of calls only the best and the latest designs are remembered.
//
// # Survival and fitness
//
// With Attach, a generation evaluates up to PopSize new designs on each island, and the best of parents and children
// survive. Minimize does the same if your GA's own model or selector needs the genome's type, since it is shown
// stand-ins, or if you set Workers and the model makes its calls itself, one at a time. With Minimize and Objectives,
// survival is by rank too, and your model only sets the number of calls.
//
// With several objectives, the hall of fame holds well-spread designs of the front, and its Fitness is the first
// objective, negated if maximised. In a population, Fitness is the Pareto rank plus at most 0.5 for crowding. A failure
// has math.MaxFloat32.
//
// # Options
//
// Each island learns from its own evaluations and its migrants. [New] says how the options differ from those of
// Optimize. Besides:
//
//   - With one worker, the surrogate learns after every four designs at first, and less often as the run grows.
//   - A Store replays its results to a GA with the same seed, which pays for none twice unless Evaluate changes a
//     genome that JSON cannot hold.
//   - Without variables, learned operators, starting designs and an observer are refused. With them, clones are mated a
//     thousand times before any evaluation, to see whether the genome's methods keep its genes distinct, sorted or
//     within a sum. No other kind of tie is found.
package eamodel
