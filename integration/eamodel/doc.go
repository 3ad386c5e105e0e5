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
package eamodel
