package e2e

import "testing"

func TestAnAnswerThatTheStudyForbidsIsNoted(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "plain", "", "budget: 6\n"+plainSearch)
	f.succeeds("run", "study.yaml")
	f.write("study.yaml", f.read("study.yaml")+"require: [x1 > 0.9]\n")
	f.contains(f.succeeds("query", "study.db", "--best", "f1", "--study", "study.yaml").stderr, "does not allow answer 1", "x1 > 0.9")
}

func TestVerifyRetries(t *testing.T) {
	t.Parallel()
	f := zdtStudy(t, "broken", "retries: 2", "")
	f.write("other.csv", otherToolsResults())
	f.succeeds("learn", "other.csv", "--study", "study.yaml", "--out", "study.db")
	f.contains(f.fails("densify", "study.db", "-n", "1", "--study", "study.yaml", "--verify"), "Added 3 evaluations")
	calls := f.calls()
	f.equal("calls", calls, []string{calls[0], calls[0], calls[0]})
}
