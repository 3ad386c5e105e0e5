// Package eamodel lets an eaopt GA learn from its evaluations, and gives it several objectives.
//
// An ordinary program changes one line:
//
//	err := eamodel.Minimize(ctx, ga, newGenome, paretogen.Options{}) // was ga.Minimize(newGenome)
//
// eaopt keeps its loop, islands, migration, speciation and generation count. The genome's own Mutate and Crossover
// breed, and a surrogate chooses which children are evaluated. Each design is evaluated once, whichever islands and generations it appears in.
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
