package simulator

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/paretogen/paretogen/moea"
)

// A Workdir gives each call a fresh folder to run in, for a solver that works on files.
// The folder is kept, and its path is in the outcome's Extra under "workdir".
type Workdir struct {
	// Copy, if set, is a folder whose content each fresh one starts with. It is relative to Config.Dir.
	Copy string
	// Templates names the files in which each {{name}} is replaced by that variable's or input's
	// value, in at most 20 characters or as in {{name:.6e}}. They are in Copy or, without
	// that, in Config.Dir. A design that loses digits is in its outcome's Rounded.
	Templates []string
	// Result names the file in which the solver leaves its answer. If it is empty, the answer is printed as usual.
	Result string
	// Under is where the folders are made, relative to Config.Dir. Empty means "calls".
	Under string
}

// ErrWorkdir is wrapped in the errors that are about the Workdir.
var ErrWorkdir = errors.New("workdir")

// A workspace is a checked Workdir, with absolute folders.
type workspace struct {
	source, under, result, stdin string
	// written lists the files that the solver's answer is read from.
	written []string
	// entries lists what a fresh folder gets, each folder before its content.
	entries  []entry
	rounding rounding
}

type entry struct {
	name     string
	mode     fs.FileMode
	size     int64
	template *template // nil for a plain copy
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func newWorkspace(problem moea.Problem, l *layout, config Config) (*workspace, error) {
	given := config.Workdir
	switch {
	case given == nil && config.Stdin != "":
		return nil, fmt.Errorf("stdin names a file of the call's folder; add a workdir that has %s among its templates", config.Stdin)
	case given == nil:
		return &workspace{rounding: rounding{problem: problem}}, nil
	case config.Persistent:
		return nil, errors.New("each call needs a process of its own, so the simulator cannot be persistent")
	}
	w := &workspace{source: resolve(config.Dir, given.Copy), under: resolve(config.Dir, cmp.Or(given.Under, "calls"))}
	if given.Result != "" {
		if w.result = filepath.Clean(given.Result); !filepath.IsLocal(w.result) || w.result == "." {
			return nil, fmt.Errorf("the result %s is not inside the call's folder; give a name such as out.json", given.Result)
		}
		w.written = append(w.written, w.result)
	}
	for _, o := range config.Outputs {
		file := filepath.Clean(o.File)
		if file == "." {
			continue
		}
		if slices.ContainsFunc(given.Templates, func(name string) bool { return filepath.Clean(name) == file }) {
			return nil, fmt.Errorf("%s is both a template and the file of an output; have the solver write to another file", o.File)
		}
		w.written = append(w.written, file)
	}
	if given.Copy != "" {
		if inner, err := filepath.Rel(w.source, w.under); err == nil && filepath.IsLocal(inner) {
			return nil, fmt.Errorf("the calls' folders would be made inside %s, which is copied into each; put the solver's files in a folder of their own", w.source)
		}
		if err := w.list("."); err != nil {
			return nil, fmt.Errorf("the folder to copy cannot be used: %w", err)
		}
	}
	var templates []*template
	for _, name := range given.Templates {
		t, err := w.addTemplate(filepath.Clean(name), l)
		if err != nil {
			return nil, err
		}
		templates = append(templates, t)
	}
	if config.Stdin != "" {
		w.stdin = filepath.Clean(config.Stdin)
		if !slices.ContainsFunc(w.entries, func(e entry) bool { return e.name == w.stdin && !e.mode.IsDir() }) {
			return nil, fmt.Errorf("stdin is %s, but a call's folder gets no such file; list it under templates, or put it in the folder to copy", config.Stdin)
		} else if slices.Contains(w.written, w.stdin) {
			return nil, fmt.Errorf("%s is both stdin and a file of results; have the solver write to another file", config.Stdin)
		}
	}
	var err error
	w.rounding, err = roundingOf(problem, templates)
	return w, err
}

// list adds a folder's content. It follows links, so that no call can write through one to what another reads.
func (w *workspace) list(folder string) error {
	children, err := os.ReadDir(filepath.Join(w.source, folder))
	if err != nil {
		return err
	}
	for _, child := range children {
		name := filepath.Join(folder, child.Name())
		info, err := os.Stat(filepath.Join(w.source, name))
		if err != nil {
			return err
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is neither a file nor a folder", filepath.Join(w.source, name))
		}
		if w.entries = append(w.entries, entry{name: name, mode: info.Mode(), size: info.Size()}); info.IsDir() {
			if err := w.list(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func (w *workspace) addTemplate(name string, l *layout) (*template, error) {
	path := filepath.Join(w.source, name)
	if !filepath.IsLocal(name) {
		return nil, fmt.Errorf("the template %s is not inside %s; give its path from there", name, w.source)
	}
	if name == w.result {
		return nil, fmt.Errorf("%s is both a template and the result; have the solver write its answer to another file", name)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("the template %s cannot be used: %w; give its path from %s", name, err, w.source)
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the template %s cannot be used: %w", name, err)
	}
	t, err := parseTemplate(path, text, l)
	w.entries = append(slices.DeleteFunc(w.entries, func(e entry) bool { return e.name == name }), entry{name, info.Mode(), info.Size(), t})
	return t, err
}

// has reports whether each fresh folder gets a file of this name.
func (w *workspace) has(name string) bool {
	return slices.ContainsFunc(w.entries, func(e entry) bool { return e.name == filepath.Clean(name) })
}

// anchorScript returns the arguments with the first that is no option, if it is a file in dir and not in
// the fresh folders, as an absolute path. Later ones are left, since they may name outputs, which calls must not share.
func (w *workspace) anchorScript(arguments []string, dir string) []string {
	at := slices.IndexFunc(arguments, func(argument string) bool { return !strings.HasPrefix(argument, "-") })
	if at < 0 || w.has(arguments[at]) || slices.Contains(w.written, filepath.Clean(arguments[at])) {
		return arguments
	}
	path := resolve(dir, arguments[at])
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		arguments = slices.Clone(arguments)
		arguments[at] = path
	}
	return arguments
}

// fill returns the content of each template, by its name. An error is the design's failure.
func (w *workspace) fill(l *layout, values []float64) (filled map[string][]byte, err error) {
	filled = map[string][]byte{}
	for _, e := range w.entries {
		if e.template == nil {
			continue
		}
		if filled[e.name], err = e.template.fill(l, values); err != nil {
			return nil, err
		}
	}
	return filled, nil
}

// prepare makes and fills a call's folder. One that exists, from a call that was cut off or from another run, is left alone.
func (w *workspace) prepare(id int, filled map[string][]byte) (string, error) {
	if err := os.MkdirAll(w.under, 0o750); err != nil {
		return "", err
	}
	first := filepath.Join(w.under, fmt.Sprintf("%06d", id))
	dir, err := first, os.Mkdir(first, 0o750)
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		dir = fmt.Sprintf("%s-%d", first, n)
		err = os.Mkdir(dir, 0o750)
	}
	if err != nil {
		return "", err
	}
	if err := w.furnish(dir, filled); err != nil {
		return "", errors.Join(err, os.RemoveAll(dir))
	}
	return dir, nil
}

// furnish gives an empty folder the copies and the filled templates.
func (w *workspace) furnish(dir string, filled map[string][]byte) (err error) {
	for _, e := range w.entries {
		if err := w.write(e, filepath.Join(dir, e.name), filled[e.name]); err != nil {
			return err
		}
	}
	for _, name := range w.written {
		// One that came with the copy is that of some earlier design.
		path := filepath.Join(dir, name)
		err = errors.Join(err, os.RemoveAll(path), os.MkdirAll(filepath.Dir(path), 0o750))
	}
	return err
}

func (w *workspace) write(e entry, path string, filled []byte) error {
	if e.mode.IsDir() {
		return os.MkdirAll(path, 0o750)
	}
	mode := e.mode.Perm() | 0o600
	if mode&0o111 != 0 {
		// A process forked meanwhile would hold the file open for writing, and so keep it from being run.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	if e.template != nil {
		return errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, filled, mode))
	}
	from, err := os.Open(filepath.Join(w.source, e.name))
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(to, from)
	return errors.Join(err, to.Close())
}
