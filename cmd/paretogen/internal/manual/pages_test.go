package manual

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../../../.."

// A page is a Markdown file, split into its fenced blocks and the rest.
type page struct {
	path   string // from the repository's root
	prose  string
	blocks []block
}

type block struct {
	place    string // PATH:LINE
	language string
	file     string // where the reader is told to save it, from "file=" after the language
	text     string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readFile(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(root, path)))), "\r\n", "\n")
}

func readPage(path string) page {
	p := page{path: path}
	var open *block
	for i, line := range strings.Split(readFile(path), "\n") {
		info, fence := strings.CutPrefix(line, "```")
		switch {
		case fence && open == nil:
			open = &block{place: fmt.Sprintf("%s:%d", path, i+1)}
			open.language, open.file, _ = strings.Cut(info, " file=")
		case fence:
			p.blocks, open = append(p.blocks, *open), nil
		case open != nil:
			open.text += line + "\n"
		default:
			p.prose += line + "\n"
		}
	}
	return p
}

func pages() []page {
	var all []page
	for _, pattern := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md", "bench/*.md", "bench/*/*.md", "plugins/*/*.md"} {
		for _, path := range must(filepath.Glob(filepath.Join(root, pattern))) {
			all = append(all, readPage(filepath.ToSlash(must(filepath.Rel(root, path)))))
		}
	}
	return all
}

// blocksIn returns the manual's blocks in a language, and fails if there are none.
func blocksIn(t *testing.T, language string) []block {
	t.Helper()
	var all []block
	for _, p := range pages() {
		all = append(all, slices.DeleteFunc(p.blocks, func(b block) bool { return b.language != language })...)
	}
	if len(all) == 0 {
		t.Fatalf("no %s blocks were found", language)
	}
	return all
}

// captures returns the first group of each match.
func captures(pattern, text string) []string {
	var all []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		all = append(all, match[1])
	}
	return all
}

// anchors returns the names that GitHub gives to the page's headings.
func (p page) anchors() []string {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	var all []string
	for _, heading := range captures(`(?m)^#+ (.*)$`, p.prose) {
		all = append(all, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return all
}

func TestLinksResolve(t *testing.T) {
	for _, p := range pages() {
		for _, link := range captures(`\]\(([^)\s]+)\)`, p.prose) {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			target := p.path
			if file != "" {
				target = filepath.Join(filepath.Dir(p.path), file)
			}
			if _, err := os.Stat(filepath.Join(root, target)); err != nil {
				t.Errorf("%s: %s leads to no file", p.path, link)
			} else if anchor != "" && !slices.Contains(readPage(target).anchors(), anchor) {
				t.Errorf("%s: %s leads to no heading", p.path, link)
			}
		}
	}
}

func TestIndexesAreComplete(t *testing.T) {
	for _, p := range pages() {
		if strings.HasPrefix(p.path, "docs/") && !strings.Contains(readFile("README.md"), "]("+p.path+")") {
			t.Errorf("the README lacks %s", p.path)
		}
	}
	for _, entry := range must(os.ReadDir(filepath.Join(root, "examples"))) {
		if entry.IsDir() && !strings.Contains(readFile("examples/README.md"), "]("+entry.Name()+")") {
			t.Errorf("examples/README.md lacks %s", entry.Name())
		}
	}
}
