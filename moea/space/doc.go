// Package space knows which designs there are: the variables, and the rules and mixtures that tie them together.
//
// A [Domain] defines and checks designs in the user's units. Its [Space] maps them to the unit box, samples them
// evenly, and repairs those that break a rule. Other packages ask a [Variable] what it can do, and need not know its Kind.
package space
