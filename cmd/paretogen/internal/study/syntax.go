package study

import (
	"errors"
	"io"
	"os"
	"strings"

	"go.yaml.in/yaml/v4"
)

const (
	maxFileBytes = 1 << 20
	// maxExpandedBytes and maxDepth bound a study once its aliases are written out.
	maxExpandedBytes = 4 * maxFileBytes
	maxDepth         = 100
)

// readDocument returns the top node of the report's file.
func readDocument(r *report) (*yaml.Node, error) {
	data, err := r.content()
	if err != nil {
		return nil, err
	}
	if len(data) > maxFileBytes {
		r.add(0, "it is larger than 1 MB, the limit for a study file; check that this is the study and not its data or run file")
		return nil, r.err()
	}

	var documents []yaml.Node
	if err := yaml.Load(data, &documents, yaml.WithAllDocuments()); err != nil {
		syntaxFault(r, err)
		return nil, r.err()
	}
	var top *yaml.Node
	for _, document := range documents {
		switch node := document.Content[0]; {
		case isNull(node): // a stray --- does no harm
		case top != nil:
			r.add(node.Line, "a second document starts here; remove the --- above it, or keep one study per file")
		default:
			top = node
		}
	}
	if room := maxExpandedBytes; top == nil && r.comparison {
		r.add(0, "it is empty; `paretogen compare --help` shows a comparison to start from")
	} else if top == nil {
		r.add(0, "it is empty; `paretogen init DIR` writes a study to start from")
	} else if !fits(top, 0, &room) {
		r.add(0, "its aliases refer to themselves or expand to more than 4 MB; write the values out")
	}
	return top, r.err()
}

// fits walks the node with its aliases written out, and gives up as soon as that passes a limit.
func fits(node *yaml.Node, depth int, room *int) bool {
	if *room -= 1 + len(node.Value); *room < 0 || depth > maxDepth {
		return false
	}
	if node.Kind == yaml.AliasNode {
		return fits(node.Alias, depth+1, room)
	}
	for _, child := range node.Content {
		if !fits(child, depth+1, room) {
			return false
		}
	}
	return true
}

// syntaxFixes pairs a phrase of the YAML library's messages with the likely fix. The first match counts.
var syntaxFixes = []struct{ phrase, fix string }{
	{"tab character", "indent with spaces, not tabs"},
	{"cannot start any token", "indent with spaces, not tabs, remove any ``` lines, and quote a value that starts with @, % or `"},
	{"escape", `a backslash is special inside "double quotes": use 'single quotes', or type the character itself`},
	{"hexadecimal", `a backslash is special inside "double quotes": use 'single quotes'`},
	{"quoted scalar", "close the quotes"},
	{"flow sequence", "close the [ list ], put commas between its items, and quote any item that holds [ ] { } or :"},
	{"flow mapping", "close the { braces }, put commas between the keys, and quote a name or a formula that holds [ ] or a comma"},
	{"mapping values", "check the indentation, put an ordinary space (not a no-break one) after each key's colon, and quote a value that holds a colon"},
	{"expected ':'", "put a colon and a space after each key"},
	{"anchor", "define the anchor with &name before using *name, or quote a value that starts with * or &"},
	{"", "check the indentation, brackets and quotes on this line and the one before"},
}

func syntaxFault(r *report, err error) {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	switch {
	case !ok:
		r.add(0, "it is not valid YAML: %v", err)
		return
	case cause.Stage == yaml.ReaderStage:
		r.add(cause.Mark.Line, "it is not plain UTF-8 text: %s; check that this is the study file, and save it as UTF-8", cause.Message)
		return
	}
	line, message := cause.Mark.Line, strings.TrimSpace(cause.Message+" "+cause.ContextMsg)
	// An unclosed bracket or quote is noticed lines after the place to mend.
	if strings.Contains(cause.ContextMsg, "flow") || strings.Contains(cause.ContextMsg, "quoted") || strings.Contains(cause.ContextMsg, "simple key") {
		line = cause.ContextMark.Line
	}
	for _, known := range syntaxFixes {
		if strings.Contains(message, known.phrase) {
			r.add(line, "this is not valid YAML (%s); %s", message, known.fix)
			return
		}
	}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func (r *report) content() ([]byte, error) {
	if r.text != nil {
		return r.text, nil
	}
	file, err := os.Open(r.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}
