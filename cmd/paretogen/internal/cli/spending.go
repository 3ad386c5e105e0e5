package cli

import (
	"errors"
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
	levelled, what := len(s.Levels) > 1, "calls"
	if levelled {
		what = "cost"
		say(w, "\nWhere the cost went, if a call at %s costs 1:", s.Levels[len(s.Levels)-1].Name)
	} else {
		say(w, "\nWhere the calls went:")
	}
	if err := errors.Join(writeShares(w, "level", s.Levels, levelled), writeShares(w, "case", s.Foremost(summaryRows), levelled)); err != nil {
		return err
	}
	if len(s.Cases) > summaryRows {
		say(w, "These are %d of the %d cases, which `status --format json` lists.", summaryRows, len(s.Cases))
	}
	say(w, "Of the %s, %s went to completing designs.", what, costText(s.Completing))
	if s.Dropped > 0 {
		say(w, "The run also keeps %s in a case or at a level that the study no longer lists.", counted(s.Dropped, "evaluation"))
	}
	return nil
}

// writeShares lists any levels or cases. A column that has nothing to say stays empty, and so is left out.
func writeShares(w io.Writer, what string, shares []status.Share, levelled bool) error {
	if len(shares) == 0 {
		return nil
	}
	failing := slices.ContainsFunc(shares, func(s status.Share) bool { return s.Failures > 0 })
	t := table.Table{Columns: []string{what, "calls", "cost", "failed", "governs (designs of the front)"}}
	for _, share := range shares {
		var cost, failures any
		if levelled {
			cost = share.Cost
		}
		if failing {
			failures = int64(share.Failures)
		}
		governs := lists.Map(slices.Sorted(maps.Keys(share.Governs)), func(name string) string {
			return fmt.Sprintf("%s (%d)", name, share.Governs[name])
		})
		t.Rows = append(t.Rows, []any{share.Name, int64(share.Calls), cost, failures, listed(governs)})
	}
	say(w, "")
	return t.WriteText(w, 0)
}
