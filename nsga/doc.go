// Package nsga implements the mating and survival of NSGA-II and NSGA-III, as
// selections for the moea engine.
//
// Both handle constraints by Deb's rule: a feasible design beats an infeasible
// one, and of two infeasible designs the less violating wins. Both work with
// any population size.
package nsga
