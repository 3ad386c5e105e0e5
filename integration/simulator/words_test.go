package simulator

import (
	"errors"
	"strings"
	"testing"
)

// The texts are what the programs printed, with shorter paths.
const (
	pythonCrash = `Traceback (most recent call last):
  File "sim.py", line 2, in <module>
    try: {}["k"]
         ~~^^^^^
KeyError: 'k'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "sim.py", line 1, in f
    def f(): raise Diverged("the solver did not converge:\n  residual 3.2e+04")
Diverged: the solver did not converge:
  residual 3.2e+04
`
	fortranCrash = `At line 7 of file f.f90
Fortran runtime error: Bad real number in item 1 of list input

Error termination. Backtrace:
#0  0x7f9deb2218c2 in ???
#6  0x55ca3bbfd2dc in p
	at f.f90:7
`
	fortranSignal = `
Program received signal SIGFPE: Floating-point exception - erroneous arithmetic operation.

Backtrace for this error:
#2  0x7fe32b05a04f in ???
	at ./signal/../sysdeps/unix/sysv/linux/x86_64/libc_sigaction.c:0
`
	wrapperCrash = `Traceback (most recent call last):
  File "wrap.py", line 1, in <module>
subprocess.CalledProcessError: Command '['./f']' returned non-zero exit status 2.
`
	javaCrash = `Exception in thread "main" java.lang.IllegalStateException: step failed
	at J.main(J.java:1)
Caused by: java.lang.ArithmeticException: matrix is singular
`
	goCrash = `meshing
panic: runtime error: index out of range [5] with length 0

goroutine 1 [running]:
main.main()
	/src/g.go:2 +0x2f
`
	nodeCrash = `n.js:1
function f(){throw new Error("no mesh")}; f()
             ^

Error: no mesh
    at f (n.js:1:20)

Node.js v20.20.2
`
	rustCrash = `
thread 'main' (29407) panicked at r.rs:1:12:
no mesh
stack backtrace:
   0: std::panicking::begin_panic::<&str>
             at /rustc/library/std/src/panicking.rs:761:5
   1: r::main
note: Some details are omitted, run with RUST_BACKTRACE=full for a verbose backtrace.
`
	ngspiceCrash = `warning, can't find model 'nomodel' from line
    m1 a a 0 0 nomodel
Error on line 3 or its substitute:
  m1 a a 0 0 nomodel
could not find a valid modelname

Note: No ".plot", ".print", or ".fourier" lines; no simulations run
`
	necReport = "  DATA CARD No:   1 EX   0     2     6\n\n  NO SEGMENT HAS AN ITAG OF 2"
)

func TestAFailureQuotesTheSolversOwnError(t *testing.T) {
	const fortranError = "Fortran runtime error: Bad real number in item 1 of list input"
	for _, c := range []struct {
		report
		want string
	}{
		{report{stderr: pythonCrash}, "Diverged: the solver did not converge: residual 3.2e+04"},
		{report{stderr: fortranCrash}, fortranError},
		{report{stderr: strings.ReplaceAll(fortranCrash, "\n", "\r\n")}, fortranError},
		{report{stderr: fortranCrash + wrapperCrash}, fortranError + "\nsubprocess.CalledProcessError: Command '['./f']' returned non-zero exit status 2."},
		{report{stderr: fortranSignal}, "Program received signal SIGFPE: Floating-point exception - erroneous arithmetic operation."},
		{report{stderr: "step 1\nc: c.c:4: main: Assertion `n > 5' failed.\n"}, "c: c.c:4: main: Assertion `n > 5' failed."},
		{report{stderr: "terminate called after throwing an instance of 'std::runtime_error'\n  what():  no mesh\n"}, "terminate called after throwing an instance of 'std::runtime_error' what():  no mesh"},
		{report{stderr: javaCrash + strings.Repeat("\tat J.f(J.java:1)\n", 1024) + "\t... 1 more\n"}, "Caused by: java.lang.ArithmeticException: matrix is singular"},
		{report{stderr: goCrash}, "panic: runtime error: index out of range [5] with length 0"},
		{report{stderr: nodeCrash}, "Error: no mesh"},
		{report{stderr: rustCrash}, "thread 'main' (29407) panicked at r.rs:1:12: no mesh"},
		{report{stderr: ngspiceCrash}, "Error on line 3 or its substitute: m1 a a 0 0 nomodel could not find a valid modelname\n" + `Note: No ".plot", ".print", or ".fourier" lines; no simulations run`},
		{report{written: []string{necReport}}, "NO SEGMENT HAS AN ITAG OF 2"},
		{report{written: []string{"  DATA\n\n  GEOMETRY DATA CARD \"GW\" ERROR:\n  NON-NUMERICAL CHARACTER\n"}, log: "started\n"}, `GEOMETRY DATA CARD "GW" ERROR: NON-NUMERICAL CHARACTER`},
		{report{log: "reading\n *ERROR in e_c3d: nonpositive jacobian\n\nSTOP 201\n", stderr: "STOP 201\n"}, "*ERROR in e_c3d: nonpositive jacobian\nSTOP 201"},
		{report{stderr: "error: 1.5e-3\nerror norm = 2\nno licence\n"}, "error: 1.5e-3\nerror norm = 2\nno licence"},
		{report{stderr: "Error: no cache\n" + strings.Repeat("step\n", 4) + "more\nno licence\n"}, "Error: no cache step step step step\nno licence"},
	} {
		if _, err := c.ended(errors.New("exit status 1")); err.Error() != "the simulator failed (exit status 1); it said: "+c.want {
			t.Errorf("got %q, want it to say %q", err, c.want)
		}
	}
}
