package cli

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/table"
	"github.com/paretogen/paretogen/internal/lists"
)

// costText spells a cost, in calls of the last level.
func costText(cost float64) string { return table.Exact(math.Round(cost*1e4) / 1e4) }

// sayCompleteness says how many of the designs that were called are results.
func sayCompleteness(w io.Writer, s *status.Spending) {
	if s == nil {
		return
	}
	var where []string
	if len(s.Cases) > 0 {
		where = append(where, "in every case")
	}
	if len(s.Levels) > 0 {
		where = append(where, "at "+s.Levels[len(s.Levels)-1].Name)
	}
	say(w, "Complete designs: %d of the %d that were called. Only they have a result %s, and can be on the front.", s.Complete, s.Designs, strings.Join(where, " "))
}

// saySpending says where the cost went, and which cases govern the designs of the front.
func saySpending(w io.Writer, s *status.Spending) error {
	if s == nil {
		return nil
	}
	levelled := len(s.Levels) > 1
	if levelled {
		say(w, "\nWhere the cost went, if a call at %s costs 1:", s.Levels[len(s.Levels)-1].Name)
	} else {
		say(w, "\nWhere the calls went:")
	}
	write := func(what string, shares []status.Share) error {
		governing := slices.ContainsFunc(shares, func(s status.Share) bool { return s.Governs != nil })
		wanted := []bool{true, true, levelled, slices.ContainsFunc(shares, func(s status.Share) bool { return s.Failures > 0 }), governing}
		var shown []int
		for j := range wanted {
			if wanted[j] {
				shown = append(shown, j)
			}
		}
		t := table.Table{Columns: lists.Pick([]string{what, "calls", "cost", "failed", "governs (designs of the front)"}, shown)}
		for _, share := range shares {
			governs := lists.Map(slices.Sorted(maps.Keys(share.Governs)), func(name string) string { return fmt.Sprintf("%s (%d)", name, share.Governs[name]) })
			t.Rows = append(t.Rows, lists.Pick([]any{share.Name, int64(share.Calls), share.Cost, int64(share.Failures), listed(governs)}, shown))
		}
		say(w, "")
		return t.WriteText(w, 0)
	}
	if len(s.Levels) > 0 {
		if err := write("level", s.Levels); err != nil {
			return err
		}
	}
	if len(s.Cases) > 0 {
		if err := write("case", s.Foremost(summaryRows)); err != nil {
			return err
		}
	}
	if len(s.Cases) > summaryRows {
		say(w, "These are %d of the %d cases, which `status --format json` lists.", summaryRows, len(s.Cases))
	}
	if levelled {
		say(w, "Of the cost, %s went to completing designs.", costText(s.Completing))
	} else {
		say(w, "Of the calls, %s went to completing designs.", costText(s.Completing))
	}
	if s.Dropped > 0 {
		say(w, "The run also keeps %s in a case or at a level that the study no longer lists.", counted(s.Dropped, "evaluation"))
	}
	return nil
}
