//go:build unix

package e2e

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
)

var natsServer = sync.OnceValue(func() string {
	path := filepath.Join(filepath.Dir(binary), "nats-server")
	if out, err := exec.Command("go", "build", "-buildvcs=false", "-o", path, "github.com/nats-io/nats-server/v2").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("building the server: %v\n%s", err, out))
	}
	return path
})

// A node runs the documented Slurm script in a shared folder. It has its own disk and programs.
type node struct {
	folder
	disk     string
	programs folder
}

func newNode(f folder) node {
	for _, tool := range []string{"bash", "openssl", "tar"} {
		if _, err := exec.LookPath(tool); err != nil {
			f.Skipf("the script needs %s, which is not on the PATH", tool)
		}
	}
	script, err := os.ReadFile("../../../../examples/slurm/job.sh")
	must(err)
	f.write("job.sh", string(script))
	n := node{f, f.TempDir(), newFolder(f.T)}
	n.install("hostname", "echo 127.0.0.1")
	n.install("nats-server", fmt.Sprintf(`echo "$NATS_TOKEN" >> %q/tokens; exec %q "$@" -a 127.0.0.1`, n.programs.dir, natsServer()))
	n.install("paretogen", fmt.Sprintf(`echo $$ > %q/"$1".pid; exec %q "$@"`, n.programs.dir, binary))
	// Once the file sleep.calls is there, it counts the script's pauses, which are then short.
	n.install("sleep", `PATH=${PATH#*:}; [ -e "$0.calls" ] || exec sleep "$1"; echo >> "$0.calls"; exec sleep 0.01`)
	for _, name := range []string{"srun", "scancel"} {
		standIn, err := filepath.Abs(filepath.Join("testdata", "slurm", name))
		must(err)
		n.install(name, fmt.Sprintf(`STEPS=%q exec bash %q "$@"`, n.programs.dir, standIn))
	}
	return n
}

func (n node) install(name, script string) {
	must(os.WriteFile(filepath.Join(n.programs.dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
}

func (n node) submit(study string) *process {
	log, err := os.CreateTemp(n.dir, "slurm")
	must(err)
	defer log.Close()
	p := &process{folder: n.folder, cmd: exec.CommandContext(n.Context(), "bash", "job.sh", study), stderrFile: filepath.Base(log.Name())}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr, p.cmd.SysProcAttr = n.dir, log, log, &syscall.SysProcAttr{Setpgid: true}
	p.cmd.Env = append(os.Environ(), "PATH="+n.programs.dir+":"+os.Getenv("PATH"), "SLURM_TMPDIR="+n.disk, "SLURM_JOB_ID="+p.stderrFile)
	must(p.cmd.Start())
	n.Cleanup(func() { _ = syscall.Kill(-p.cmd.Process.Pid, syscall.SIGKILL) }) // it may have ended
	return p
}

// signal sends to the processes that a file of the node lists.
func (n node) signal(file string, signal syscall.Signal) {
	for line := range strings.FieldsSeq(n.programs.read(file)) {
		pid, err := strconv.Atoi(line)
		must(err)
		must(syscall.Kill(pid, signal))
	}
}

func (n node) awaitMessage(job *process, message string, times int) {
	n.await(message, func() bool { return strings.Count(n.read(job.stderrFile), message) >= times })
}

func (n node) glob(pattern string) []string {
	paths, err := filepath.Glob(filepath.Join(n.disk, pattern))
	must(err)
	return paths
}

func slurmStudy(t *testing.T) folder {
	f := zdtStudy(t, "gated", "persistent: true, workers: 2", "budget: 12\n"+textbook)
	f.write(gateFile, "0")
	return f
}

func TestSlurmJobsShareAFolderAndANode(t *testing.T) {
	t.Parallel()
	f := slurmStudy(t)
	f.write("other study.yaml", f.read("study.yaml")+"seed: 7\n")
	n := newNode(f)
	jobs := []*process{n.submit("study.yaml"), n.submit("other study.yaml")}
	f.await("both studies at work", func() bool { return len(f.calls()) == 4 })
	f.equal("stores on the node's disk", len(n.glob("*/store/jetstream")), 2)
	f.write(gateFile, "1000")
	for _, job := range jobs {
		f.contains(job.exits(0).stderr, "12 evaluations")
	}
	f.equal("calls", len(f.calls()), 24)
	f.equal("left on the node", n.glob("*"), []string{})
	tokens := strings.Fields(n.programs.read("tokens"))
	f.equal("two tokens", len(tokens) == 2 && tokens[0] != tokens[1], true)
	must(filepath.WalkDir(f.dir, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); strings.Contains(string(content), tokens[0]) || strings.Contains(string(content), tokens[1]) {
			t.Errorf("%s holds a token", path)
		}
		return err
	}))
}

func TestSlurmJobResumesOnAnotherNodeWithEveryResult(t *testing.T) {
	t.Parallel()
	for name, stop := range map[string]func(n node, job *process){
		"the run is killed": func(n node, job *process) {
			n.signal("run.pid", syscall.SIGKILL)
			n.awaitMessage(job, "Stopping when", 2)
			// The evaluations go on for a minute of the script's time.
			n.programs.write("sleep.calls", "")
			n.await("a minute", func() bool { return len(n.programs.read("sleep.calls")) >= 60 || len(n.glob("*")) == 0 })
		},
		"the time limit is near": func(n node, job *process) {
			must(job.cmd.Process.Signal(syscall.SIGUSR1))
			n.awaitMessage(job, "Stopping when", 1)
		},
		// With proctrack/cgroup, Slurm signals the script and the tasks, and none of their children.
		"the job is cancelled": func(n node, job *process) {
			must(job.cmd.Process.Signal(syscall.SIGTERM))
			n.signal(job.stderrFile+".tasks", syscall.SIGTERM)
			n.awaitMessage(job, "Stopping when", 2)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := slurmStudy(t)
			f.write(gateFile, "4")
			n := newNode(f)
			job := n.submit("study.yaml")
			f.await("two evaluations in progress", func() bool { return len(f.calls()) == 6 })
			stop(n, job)
			f.write(gateFile, "1000")
			f.equal("the first job fails", job.cmd.Wait() != nil, true)
			f.equal("evaluations that finished", strings.Count(f.read(job.stderrFile), " took "), 6)
			f.contains(newNode(f).submit("study.yaml").exits(0).stderr, "12 evaluations")
			f.equal("calls", len(f.calls()), 12)
		})
	}
}

// With proctrack/pgid, srun is signalled too, and kills the workers.
func TestSlurmJobWhoseEveryProcessIsSignalledRepeatsOnlyWhatWasInProgress(t *testing.T) {
	t.Parallel()
	f := slurmStudy(t)
	f.write(gateFile, "4")
	job := newNode(f).submit("study.yaml")
	f.await("two evaluations in progress", func() bool { return len(f.calls()) == 6 })
	must(syscall.Kill(-job.cmd.Process.Pid, syscall.SIGTERM))
	f.equal("the first job fails", job.cmd.Wait() != nil, true)
	f.write(gateFile, "1000")
	f.contains(newNode(f).submit("study.yaml").exits(0).stderr, "12 evaluations")
	f.equal("calls", len(f.calls()), 14)
}

func TestSlurmJobGoesOnWithoutOneOfItsWorkers(t *testing.T) {
	t.Parallel()
	f := slurmStudy(t)
	n := newNode(f)
	n.install("paretogen", fmt.Sprintf(`[ "$SLURM_PROCID" != 1 ] || exit 1; exec %q "$@"`, binary))
	f.write(gateFile, "1000")
	f.contains(n.submit("study.yaml").exits(0).stderr, "12 evaluations")
	f.equal("calls", len(f.calls()), 12)
}

func TestSlurmJobStopsWithoutItsServerOrWorkers(t *testing.T) {
	t.Parallel()
	for program, message := range map[string]string{"nats-server": "The NATS server did not start", "srun": "The workers have ended"} {
		f := slurmStudy(t)
		n := newNode(f)
		n.install(program, "exit 1")
		job := n.submit("study.yaml")
		f.equal("the job fails", job.cmd.Wait() != nil, true)
		f.contains(f.read(job.stderrFile), message)
		f.equal("left on the node", n.glob("*"), []string{})
	}
}
