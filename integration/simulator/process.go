package simulator

import (
	"context"
	"os"
	"os/exec"
	"runtime"
	"sync"
	"time"

	"github.com/paretogen/paretogen/internal/subprocess"
)

const (
	exitGrace      = 2 * time.Second        // from end of input to the request to stop
	terminateGrace = time.Second            // from the request to stop to the kill
	pipeGrace      = 500 * time.Millisecond // for descendants that hold the output open
	promptRead     = 100 * time.Millisecond // within which a program that is waiting for input reads it
)

// A process is a running simulator with its descendants.
type process struct {
	output *output
	group  *subprocess.Group
	// stdin is our end of the input. unread is the simulator's, kept to see whether it reads.
	stdin, unread  *os.File
	stdout, stderr *stream

	exited chan struct{} // closed when the program itself has ended, and exit is set
	exit   error
	done   chan struct{} // closed when its group has too, and all output is in

	answers int   // how many it has given
	served  []int // the evaluations that they became, which leaves out outages
	inStep  bool  // it has left a design waiting, and so does not read ahead of its work
}

// A stream carries one output pipe to a sink.
type stream struct {
	mu   sync.Mutex // held from a read until the sink has the bytes
	file *os.File
	sink func([]byte)
	buf  [16 << 10]byte
}

func startProcess(cmd *exec.Cmd, out *output) (*process, error) {
	var ends [6]*os.File // the read and write ends of stdin, stdout and stderr
	closeAll := func() {
		for _, end := range ends {
			end.Close()
		}
	}
	for i := 0; i < len(ends); i += 2 {
		var err error
		if ends[i], ends[i+1], err = os.Pipe(); err != nil {
			closeAll()
			return nil, err
		}
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = ends[0], ends[3], ends[5]
	p := &process{
		output: out, unread: ends[0], stdin: ends[1],
		stdout: &stream{file: ends[2], sink: out.writeStdout},
		stderr: &stream{file: ends[4], sink: out.writeStderr},
		exited: make(chan struct{}), done: make(chan struct{}),
	}
	var err error
	if p.group, err = subprocess.Start(cmd); err != nil {
		closeAll()
		return nil, err
	}
	ends[3].Close()
	ends[5].Close()
	go func() {
		p.supervise()
		closeAll()
		close(p.done)
	}()
	return p, nil
}

// supervise collects the output until the program ends, then ends its descendants.
func (p *process) supervise() {
	var readers sync.WaitGroup
	readers.Go(p.stdout.pump)
	readers.Go(p.stderr.pump)
	eof := make(chan struct{})
	go func() {
		readers.Wait()
		close(eof)
	}()
	p.exit = p.group.Wait()
	close(p.exited)
	within(pipeGrace, eof) // a descendant such as tee may still be passing the answer on
	p.group.Release()
	within(pipeGrace, eof) // one that could not be killed may never let go
	p.drain()
	p.output.finish()
}

// send writes to the simulator. A failure means that it has ended, which shows elsewhere.
func (p *process) send(input []byte) { _, _ = p.stdin.Write(input) }

// drain takes in all that the simulator has printed so far.
func (p *process) drain() {
	p.stdout.drain()
	p.stderr.drain()
}

// awaitRead waits until the simulator has read all that was sent. It reports
// false if the simulator or ctx ends first.
func (p *process) awaitRead(ctx context.Context) bool {
	for start := time.Now(); ; {
		select {
		case <-p.exited:
			return false
		case <-ctx.Done():
			return false
		default:
		}
		// Taken before the look, so that a delay of our own does not count as the simulator's.
		waited := time.Since(start)
		if !readable(p.unread) {
			return true
		}
		// Most simulators are already waiting, and a timer would cost a millisecond.
		if waited < 200*time.Microsecond {
			runtime.Gosched()
		} else {
			p.inStep = p.inStep || waited > promptRead
			time.Sleep(min(waited, 10*time.Millisecond))
		}
	}
}

// stop ends the program and its descendants, first by request so that a solver can return its licence.
func (p *process) stop() {
	p.group.Terminate()
	if !within(terminateGrace, p.exited) {
		p.group.Kill()
	}
	<-p.done
}

// dismiss ends the input, and stops a process that does not then exit. It reports whether it exited unasked.
func (p *process) dismiss() bool {
	p.stdin.Close()
	left := within(exitGrace, p.done)
	p.stop()
	return left
}

// within reports whether event happens before the limit.
func within(limit time.Duration, event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-time.After(limit):
		return false
	}
}
