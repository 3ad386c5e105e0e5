package study

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/moea"
)

const beliefsExample = "{thickness: {mean: 2, sd: 0.3}, alloy: {choice: steel, confidence: 0.8}}"

// readPriors checks the beliefs against the problem only if that is sound, since otherwise it has stand-ins.
func readPriors(top *section, problem moea.Problem, sound bool) []paretogen.Prior {
	var priors []paretogen.Prior
	for i, item := range top.get("priors").items("[{name: ana, beliefs: " + beliefsExample + "}]") {
		if !item.given() {
			item.refuse("fill it in or remove it")
			continue
		}
		entry := item.section("priors", entryLabel("priors", i, item.node))
		name := entry.need("name", "say whose advice it is")
		prior := paretogen.Prior{Name: name.text(), Beliefs: map[string]paretogen.Belief{}}
		switch {
		case !name.given():
		case prior.Name == "" || prior.Name != strings.TrimSpace(table.OneLine(prior.Name)):
			name.refuse("give a name with no control characters, line breaks or outer spaces")
		case hasPrior(priors, prior.Name):
			name.refuse("an earlier prior has that name; choose another")
		}
		for _, v := range namedValues(entry.need("beliefs", "give them by variable, such as "+beliefsExample), beliefsExample) {
			before := len(top.report.faults)
			alone := paretogen.Prior{Beliefs: readBeliefs(v, elementsOf(problem, v.field), sound)}
			for name, belief := range alone.Beliefs {
				if _, own := prior.Beliefs[name]; !own || name == v.field { // that about one element overrides that about all
					prior.Beliefs[name] = belief
				}
			}
			if !sound || len(top.report.faults) > before {
				continue
			}
			if err := alone.Validate(problem); err != nil {
				v.fault("%v", err)
			}
		}
		priors = append(priors, prior)
	}
	return priors
}

func hasPrior(priors []paretogen.Prior, name string) bool {
	return slices.ContainsFunc(priors, func(p paretogen.Prior) bool { return p.Name == name })
}

// readBeliefs returns one for each of a variable's elements. Their mean may be a list, if the elements are known.
func readBeliefs(v value, elements []string, known bool) map[string]paretogen.Belief {
	entry := v.section("beliefs", fmt.Sprintf("%s: variable %.60q", v.owner.label, v.field))
	var means []float64
	if mean := entry.get("mean"); !mean.given() || mean.node.Kind != yaml.SequenceNode {
		means = slices.Repeat([]float64{mean.number()}, len(elements))
	} else if means = mean.numbers("[2, 3, 5]"); known && means != nil && len(means) != len(elements) {
		mean.fault("mean has %d values, and the variable has %d; give one for each element, or a single one for all", len(means), len(elements))
	}
	b, beliefs := readBelief(entry), map[string]paretogen.Belief{}
	for i, name := range elements[:min(len(elements), len(means))] {
		b.Mean = means[i]
		beliefs[name] = b
	}
	return beliefs
}

// readBelief leaves the mean to its caller.
func readBelief(entry *section) paretogen.Belief {
	b := paretogen.Belief{
		SD: entry.get("sd").number(), Factor: entry.get("factor").number(),
		Choice: entry.get("choice").text(),
	}
	if confidence := entry.get("confidence"); confidence.given() {
		before := len(entry.report.faults)
		// 0 would be read as the default.
		if b.Confidence = confidence.number(); b.Confidence == 0 && len(entry.report.faults) == before {
			confidence.refuse("give a probability above 0 and at most 1, such as 0.8")
		}
	}
	if entry.get("choice").node != nil || entry.excuses("choice") {
		return b
	}
	if entry.need("mean", "give mean and sd for a number, or choice for a choice").given() && !entry.get("factor").given() && !entry.excuses("factor") {
		entry.need("sd", "say how far off the mean may be, in the variable's units")
	}
	return b
}
