// Package eamodel gives an eaopt GA several objectives.
//
// eaopt keeps its loop, islands, migration, speciation and generation count; a
// [Model] breeds and selects. A genome adds one method ([Genome]) and gets
// NSGA-II or NSGA-III with its own Mutate and Crossover. If the problem also
// lists its variables, the genome gets paretogen's learned operators, and the
// run can be queried for a trade-off.
//
//	model, err := eamodel.New(problem, paretogen.Options{})
//	...
//	err = ga.Minimize(model.Attach(ctx, ga, newGenome))
//	...
//	for _, s := range model.Front() { fmt.Println(s.Genome, s.F) }
//
// Each design is evaluated once, whichever islands and generations it appears in.
package eamodel
