package fingerprint

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A Source says what a simulator is made of.
type Source struct {
	// Settings holds the values that decide its results, by name.
	Settings map[string]string
	// Patterns says how each output is read.
	Patterns map[string]string
	// Command is searched for the names of files, which are relative to Dir.
	Command []string
	Dir     string
	// Copy is the work folder's source, if there is one. Templates are in it, or else in Dir.
	Copy      string
	Templates []string
}

var (
	// launcher matches the programs that only run what they are given. They differ
	// from machine to machine and change with every update, so they are left out.
	launcher = regexp.MustCompile(`(?i)^(python[\d.]*|pypy[\d.]*|py|uv|conda|micromamba|(ba|da|z|k|c|tc)?sh|cmd|pwsh|powershell|node|perl|ruby|lua|tclsh|rscript|julia|octave(-cli)?|matlab|java|go|make|env|nice|time|timeout|mpirun|mpiexec|srun|ssh|docker|podman|apptainer|singularity)(\.exe)?$`)
	script   = regexp.MustCompile(`(?i)\.(py|sh|bash|bat|ps1|js|pl|rb|lua|tcl|r|jl|m|go|jar|exe)$`)
	// litter matches what editors, interpreters and file managers leave in a folder.
	litter = regexp.MustCompile(`^(__pycache__|\.git|\.ipynb_checkpoints|\.DS_Store|Thumbs\.db|\..*\.sw.|\.nfs.*|\.#.*|#.*#|.*~)$`)
)

type role int

const (
	code role = iota
	named
	copied
)

// A part is a file of a simulator.
type part struct {
	name, path string
	role       role
}

// parts lists the files that exist now.
func (s Source) parts() []part {
	var parts []part
	add := func(path string, role role, program bool) {
		name := filepath.ToSlash(filepath.Clean(path))
		if filepath.IsAbs(path) {
			name = filepath.Base(path)
		} else {
			path = filepath.Join(s.Dir, path)
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || slices.ContainsFunc(parts, func(p part) bool { return p.path == path }) {
			return
		}
		for slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			name += "'"
		}
		if program || script.MatchString(name) {
			role = code
		}
		parts = append(parts, part{name, path, role})
	}
	for _, template := range s.Templates {
		add(filepath.Join(s.Copy, template), code, true)
	}
	for i, argument := range s.Command {
		switch bare := filepath.Base(argument) == argument; {
		case i > 0:
			for _, word := range wordsOf(argument, s.Command[i-1]) {
				add(word, named, false)
			}
		case launcher.MatchString(filepath.Base(argument)):
		case bare:
			if path, err := exec.LookPath(argument); err == nil {
				add(path, code, true)
			}
		default:
			add(argument, code, true)
			if s.Copy != "" {
				add(filepath.Join(s.Copy, argument), code, true)
			}
		}
	}
	if s.Copy != "" {
		s.walk(s.Copy, func(path string) { add(path, copied, false) })
	}
	return parts
}

// wordsOf returns whatever in an argument may name a file, as in --input=a.dat or a line for a shell.
func wordsOf(argument, previous string) []string {
	words := append([]string{argument}, strings.FieldsFunc(argument, func(r rune) bool { return strings.ContainsRune(" \t\n=,;&|<>()'\"", r) })...)
	if previous == "-m" { // a Python module
		words = append(words, strings.ReplaceAll(argument, ".", "/")+".py")
	}
	return words
}

// walk follows links, as the copying of a work folder does. The system refuses a path through too many.
func (s Source) walk(folder string, visit func(path string)) {
	path := folder
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.Dir, path)
	}
	children, err := os.ReadDir(path)
	if err != nil {
		visit(folder)
	}
	for _, child := range children {
		if !litter.MatchString(child.Name()) {
			s.walk(filepath.Join(folder, child.Name()), visit)
		}
	}
}
