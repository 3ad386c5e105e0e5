package simulator

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// withMatches returns the report of a process that has ended, with the answer that the patterns find or with the solver's account of its failure.
func (e *Evaluator) withMatches(r report, p *process, dir string) report {
	if p.exit != nil {
		r.written = e.endsOfFiles(dir)
		return r
	}
	r.answer = e.match(p.output.texts, dir)
	if r.answer.err != nil {
		r.written = e.endsOfFiles(dir)
		r.answer.err = r.withMessage(r.answer.err)
	}
	return r
}

// endsOfFiles returns the end of each file that the patterns read, where a solver may have left its error.
func (e *Evaluator) endsOfFiles(dir string) (ends []string) {
	read := map[string]bool{"": true}
	for _, p := range e.patterns {
		if !read[p.File] {
			text, _ := readEnd(filepath.Join(dir, p.File), maxLog) // one that is missing says nothing
			ends, read[p.File] = append(ends, strings.ToValidUTF8(string(text), "?")), true
		}
	}
	return ends
}

// match returns the answer in what a call has printed, and in the files of its folder.
func (e *Evaluator) match(printed *[2]tail, dir string) *answer {
	texts := map[string][]searched{"": {searchable(printed[0].data), searchable(printed[1].data)}}
	object, wanted := fields{}, e.problem.MeasuredNames()
	var faults []string
	for _, p := range e.patterns {
		var value any
		var err error
		if texts[p.File] == nil {
			var text []byte
			if text, err = readEnd(filepath.Join(dir, p.File), maxText); err == nil {
				texts[p.File] = []searched{searchable(text)}
			} else if errors.Is(err, os.ErrNotExist) {
				err = fmt.Errorf("the solver wrote no file %s", p.File)
			}
		}
		if err == nil {
			value, err = e.read(p, texts[p.File])
		}
		if err == nil {
			object[p.name], _ = json.Marshal(value) // it is finite
		} else if slices.Contains(wanted, p.name) {
			faults = append(faults, fmt.Sprintf("output %q: %v", p.name, err))
		}
	}
	a := answerOf(e.problem, object, "")
	if len(faults) > 0 {
		a.err = errors.New(clip(strings.Join(faults, "; "), maxMessage))
	}
	return a
}

// read returns the number that counts among a pattern's matches, or the array of them all.
func (e *Evaluator) read(p pattern, texts []searched) (any, error) {
	matches, err := p.find(texts)
	if err != nil {
		return 0, err
	}
	if p.Take == TakeAll {
		values, err := numbersOf(matches)
		if err != nil {
			return nil, fmt.Errorf("the pattern '%s' %w", p.Pattern, err)
		}
		return values, nil
	}
	value, err := p.Take.choose(matches)
	if err != nil {
		return 0, fmt.Errorf("the pattern '%s' %w", p.Pattern, err)
	}
	e.noteDiffering(p, matches, value)
	return value, nil
}

// find returns the group of each match, in the first text that has any.
func (p pattern) find(texts []searched) (matches []string, _ error) {
	for _, text := range texts {
		if text.cut && p.Take.needsWholeText() {
			return nil, fmt.Errorf("take: %s needs every match, but only the last %d MiB of a text are searched; have the solver write less", p.Take, maxText>>20)
		}
		for _, match := range p.compiled.FindAllSubmatch(text.lines, -1) {
			groups := match[1:]
			matched := max(slices.IndexFunc(groups, func(group []byte) bool { return group != nil }), 0)
			matches = append(matches, string(bytes.TrimSpace(groups[matched])))
		}
		if len(matches) > 0 {
			return matches, nil
		}
	}
	if p.File != "" {
		return nil, fmt.Errorf("the pattern '%s' matches nothing in %s", p.Pattern, p.File)
	}
	return nil, fmt.Errorf("the pattern '%s' matches nothing that the solver printed", p.Pattern)
}

// A searched text is the whole lines within the last maxText bytes, with plain line ends.
type searched struct {
	lines []byte
	cut   bool // whether earlier ones are left out
}

func searchable(text []byte) searched {
	cut := len(text) >= maxText
	if cut {
		_, text, _ = bytes.Cut(text[len(text)-maxText:], []byte("\n"))
	} else if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), text); err == nil {
		text = decoded // a byte order mark would hide the start of the first line
	}
	return searched{bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), cut}
}

func readEnd(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", filepath.Base(path))
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.NewSectionReader(file, max(info.Size()-limit, 0), limit))
}
