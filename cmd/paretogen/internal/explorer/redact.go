package explorer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/operators/priors"
)

// redact makes a report fit to pass on, by taking out what may hold a secret or a path of this machine.
func (r *report) redact(outage string) {
	v := r.Run
	v.Name = withoutFolders(v.Name)
	for i := range v.Designs {
		v.Designs[i].Error, v.Designs[i].Log, v.Designs[i].Folder = "", "", ""
	}
	if outage != "" { // it quotes the simulator
		r.Standing.Reason = strings.ReplaceAll(r.Standing.Reason, outage, "the simulator was unavailable")
	}
	// A note may quote a plugin, and no rule can say where a path with spaces ends.
	withhold := func(note *string) {
		if strings.ContainsAny(*note, `/\`) {
			*note = "A model reported a fault, which `paretogen explore` shows."
		}
	}
	for k := range r.Forecasts {
		f := &r.Forecasts[k]
		withhold(&f.Note)
		for i := range f.Predicted {
			withhold(&f.Predicted[i].Note)
		}
	}

	// A past run is a prior, named by its path as the study has it.
	var priors []*string
	for i := range v.Priors {
		priors = append(priors, &v.Priors[i].Name)
	}
	drawn := map[int]*string{}
	for i, c := range v.Operators {
		if name, found := strings.CutPrefix(c.Operator, priorLabel); found {
			drawn[i], priors = &name, append(priors, &name)
		}
	}
	shorten(priors)
	for i, name := range drawn {
		v.Operators[i].Operator = priorLabel + *name
	}
}

const priorLabel = priors.Operator + ":"

// folders matches the folders of a path that leads out of the study's, on any system, since run files travel.
var folders = regexp.MustCompile(`(?s)^([A-Za-z]:|~|\.\.)?[/\\](.*[/\\])?`)

func withoutFolders(name string) string { return folders.ReplaceAllString(name, "") }

// shorten takes the folders off each name, and numbers those that would then be mistaken for another.
func shorten(names []*string) {
	short := map[string]string{}
	var taken []string
	for _, name := range names {
		if withoutFolders(*name) == *name {
			short[*name], taken = *name, append(taken, *name)
		}
	}
	for _, name := range names {
		if _, known := short[*name]; !known {
			free := withoutFolders(*name)
			for n := 2; slices.Contains(taken, free); n++ {
				free = fmt.Sprintf("%s (%d)", withoutFolders(*name), n)
			}
			short[*name], taken = free, append(taken, free)
		}
		*name = short[*name]
	}
}
