package e2e

import (
	"debug/elf"
	"os/exec"
	"strings"
	"testing"
)

// A program is started through ld.so to give it other libraries, or where its file may not be executed.
func TestRunStartedThroughTheDynamicLoader(t *testing.T) {
	t.Parallel()
	program, err := elf.Open(binary)
	must(err)
	defer program.Close()
	section := program.Section(".interp")
	if section == nil {
		t.Skip("the command is linked statically")
	}
	loader, err := section.Data()
	must(err)
	f := zdtStudy(t, "plain", "", "budget: 4\n"+textbook)
	cmd := exec.Command(strings.TrimRight(string(loader), "\x00"), binary, "run", "study.yaml")
	cmd.Dir = f.dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	f.equal("statuses", column(records(f.history()), "status"), "[ok ok ok ok]")
}
