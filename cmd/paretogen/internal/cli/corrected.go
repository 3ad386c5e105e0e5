package cli

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/study"
	"github.com/paretogen/paretogen/integration/lab"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/record"
)

// applyCorrections sets aside the results that start_from has corrected since they were imported.
func applyCorrections(s *study.Study, runPath string, note func(string, ...any)) error {
	replaced, err := lab.Correct(runPath, s.Problem, s.Options.Start, s.FailedStarts())
	var ids []string
	for _, id := range replaced {
		ids = append(ids, strconv.Itoa(id))
	}
	if len(ids) > 0 {
		note("start_from has corrected %s (id %s). What the run had is set aside as replaced, and export still lists it.", counted(len(ids), "result"), listed(ids))
	}
	return err
}

// noteCorrected points out the results that start_from may have corrected, but that
// may as well be other experiments, such as another measurement in a noisy study.
func noteCorrected(c *console, start []moea.KnownDesign, solutions []moea.Solution, runPath string) {
	var ids []string
	for _, id := range corrected(start, solutions) {
		ids = append(ids, strconv.Itoa(id))
	}
	if len(ids) > 0 {
		c.note("\nNote: start_from has another version of %s (id %s), and the run counts both. If the old one is wrong, set it aside:\n  %s",
			counted(len(ids), "imported result"), listed(ids), commandLine(slices.Concat([]string{"retract", runPath}, ids)...))
	}
}

// corrected returns the IDs of the imported results that start lacks, although
// it has a row, which came later, with the same design or the same results.
func corrected(start []moea.KnownDesign, solutions []moea.Solution) (ids []int) {
	if len(start) == 0 {
		return nil
	}
	rows := map[[2]string]bool{}
	for _, known := range start {
		rows[[2]string{fmt.Sprint(known.X), fmt.Sprint(known.F, known.G, moea.ArraysKey(known.Arrays))}] = true
	}
	later := map[string]bool{}
	for _, s := range slices.Backward(solutions) {
		if s.Origin != record.Imported || s.Status != moea.OK {
			continue
		}
		switch design, results := fmt.Sprint(s.X), fmt.Sprint(s.F, s.G, moea.ArraysKey(s.Arrays)); {
		case rows[[2]string{design, results}]:
			later[design], later[results] = true, true
		case later[design] || later[results]:
			ids = append(ids, s.ID)
		}
	}
	slices.Sort(ids)
	return ids
}
