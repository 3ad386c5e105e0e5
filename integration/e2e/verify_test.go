package e2e

import "testing"

func TestVerifyRetries(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "broken", "retries: 2", "")
	f.write("other.csv", otherToolsResults())
	f.succeeds("learn", "other.csv", "--study", "study.yaml", "--out", "study.db")
	f.contains(f.fails("densify", "study.db", "-n", "1", "--study", "study.yaml", "--verify"), "Added 3 evaluations")
	calls := f.calls()
	f.equal("calls", calls, []string{calls[0], calls[0], calls[0]})
}
