package fingerprint

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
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
	// Folder, if set, is searched for source code. So is the folder of each script that the command names.
	Folder string
	// Others lists files and folders there that are no part of the simulator, relative to Dir.
	Others []string
	// Objects holds the hashes of code that is in no file of its own, such as a Python function's helpers, by name.
	Objects map[string]string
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
	code    role = iota // a program, script or template that the study names
	named               // any other file that the command names
	copied              // any other file in the work folder's source
	source              // source code that lies around the simulator
	program             // an executable that lies around it
)

// A part is a file of a simulator.
type part struct {
	name, path string
	role       role
}

// A partList holds each file once, under a name of its own.
type partList struct {
	parts        []part
	names, paths map[string]bool
}

func (l *partList) add(name, path string, role role) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || l.paths[path] {
		return
	}
	for l.names[name] {
		name += "'"
	}
	l.names[name] = true
	l.paths[path] = true
	l.parts = append(l.parts, part{name, path, role})
}

// locate returns the name by which a fingerprint knows a file, and its whole path.
func (s Source) locate(file string) (name, path string) {
	if filepath.IsAbs(file) {
		return filepath.Base(file), filepath.Clean(file)
	}
	path, _ = filepath.Abs(filepath.Join(s.Dir, file)) // without a working folder, no file is found
	return filepath.ToSlash(filepath.Clean(file)), path
}

// parts lists the files that exist now.
func (s Source) parts() []part {
	list := &partList{names: map[string]bool{}, paths: map[string]bool{}}
	add := func(file string, role role) {
		name, path := s.locate(file)
		if script.MatchString(name) {
			role = code
		}
		list.add(name, path, role)
	}
	for _, template := range s.Templates {
		add(filepath.Join(s.Copy, template), code)
	}
	for i, argument := range s.Command {
		switch bare := filepath.Base(argument) == argument; {
		case i > 0:
			for _, word := range wordsOf(argument, s.Command[i-1]) {
				add(word, named)
			}
		case launcher.MatchString(filepath.Base(argument)):
		case bare:
			if path, err := exec.LookPath(argument); err == nil {
				add(path, code)
			}
		default:
			add(argument, code)
			if s.Copy != "" {
				add(filepath.Join(s.Copy, argument), code)
			}
		}
	}
	if s.Copy != "" {
		s.walk(s.Copy, func(file string) { add(file, copied) })
	}
	if s.Folder != "" {
		s.addSurroundings(list)
	}
	return list.parts
}

// Scripts returns the paths of the programs and scripts that the command names.
func (s Source) Scripts() (paths []string) {
	for _, p := range s.parts() {
		if p.role == code {
			paths = append(paths, p.path)
		}
	}
	return paths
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
	_, path := s.locate(folder)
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
