// Package operators provides sources of offspring for the moea engine.
//
// [SBX], [DE] and [Mutation] are genetic. [Inverse] makes an operator of any
// inverse model. [Mix] shares a batch among operators, and [Screen] draws many
// candidates and lets the forward model choose the few that are evaluated.
//
// Every operator handles continuous, integer and categorical variables, and
// each zero value is ready to use unless its documentation says otherwise.
package operators
