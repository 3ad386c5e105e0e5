package fingerprint

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// A study may lie in a home folder, and each file is looked at twice for every call. So the search ends at these, nearest first.
const (
	mostFolders = 1000
	mostSources = 1000
)

var (
	sourceName = regexp.MustCompile(`(?i)(\.(py|pyx|sh|bash|zsh|csh|bat|cmd|ps1|awk|js|mjs|cjs|ts|pl|pm|rb|php|lua|tcl|r|jl|m|sci|wl|go|rs|java|kt|scala|cs|` +
		`c|h|cc|cpp|cxx|hpp|cu|f|for|f77|f90|f95|f03|f08|mo|cir|sp|scad|geo|edp|tmpl|tpl|template|j2|mk)|^makefile)$`)
	programName = regexp.MustCompile(`(?i)(\.(so|dll|dylib|pyd|jar|exe|x|mex\w+)|^a\.out)$`)
	// foreignFolder matches the folders of installed packages, and those in which studies keep their calls.
	foreignFolder = regexp.MustCompile(`^(node_modules|site-packages|.*\.calls)$`)
)

// addSurroundings adds the code that a simulator may import or start without its command's naming it: all that is
// in the study's folder and, beside a script that lies elsewhere, what is in the script's language.
func (s Source) addSurroundings(list *partList) {
	scripts := slices.Clone(list.parts)
	c := crawl{list: list, seen: map[string]bool{}}
	for _, other := range s.Others {
		_, path := s.locate(other)
		c.seen[resolved(path)] = true
	}
	_, folder := s.locate(s.Folder)
	c.from(place{"", folder}, "")
	for _, script := range scripts {
		if extension := filepath.Ext(script.path); script.role == code && sourceName.MatchString(extension) {
			c.from(place{path.Dir(script.name), filepath.Dir(resolved(script.path))}, extension)
		}
	}
}

// A place is a file or folder, with the name that a fingerprint gives it.
type place struct{ name, path string }

// A crawl searches folders for code.
type crawl struct {
	list             *partList
	seen             map[string]bool // by resolved path
	folders, sources int
}

// from searches a folder and those below it, for the files with an extension or else for all code.
func (c *crawl) from(root place, extension string) {
	for queue := []place{root}; len(queue) > 0 && c.folders < mostFolders; queue = queue[1:] {
		folder := queue[0]
		target := resolved(folder.path)
		if c.seen[target] {
			continue
		}
		c.seen[target] = true
		c.folders++
		entries, _ := os.ReadDir(folder.path) // what cannot be listed cannot be watched
		if folder != root && slices.ContainsFunc(entries, marksEnvironment) {
			continue
		}
		for _, entry := range entries {
			name := entry.Name()
			child := place{path.Join(folder.name, name), filepath.Join(folder.path, name)}
			switch {
			case strings.HasPrefix(name, ".") || litter.MatchString(name) || foreignFolder.MatchString(name):
			case isFolder(entry, child.path):
				queue = append(queue, child)
			case c.sources < mostSources && (extension == "" || filepath.Ext(name) == extension):
				c.consider(child)
			}
		}
	}
}

func (c *crawl) consider(file place) {
	role := source
	switch name := path.Base(file.name); {
	case sourceName.MatchString(name):
	case programName.MatchString(name) || filepath.Ext(name) == "" && isExecutable(file.path):
		role = program
	default:
		return
	}
	if !c.seen[resolved(file.path)] {
		c.list.add(file.name, file.path, role)
		c.sources++
	}
}

// marksEnvironment reports whether an entry shows its folder to be a Python or conda environment.
func marksEnvironment(entry fs.DirEntry) bool {
	return entry.Name() == "pyvenv.cfg" || entry.Name() == "conda-meta"
}

func isFolder(entry fs.DirEntry, path string) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode()&0o111 != 0
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}
