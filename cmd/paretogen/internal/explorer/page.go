package explorer

import (
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

//go:embed page/*.js
var scripts embed.FS

var (
	//go:embed page/index.html
	markup string
	//go:embed page/style.css
	style string
)

// writePage writes the live page if r is nil. An import map holds each module
// as a data URL, which makes one file of them with no bundler.
func writePage(w io.Writer, r *report) error {
	files, err := scripts.ReadDir("page")
	if err != nil {
		return err
	}
	modules := map[string]string{}
	for _, file := range files {
		source, err := scripts.ReadFile("page/" + file.Name())
		if err != nil {
			return err
		}
		modules["#page/"+file.Name()] = "data:text/javascript;base64," + base64.StdEncoding.EncodeToString(source)
	}
	imports, err := json.Marshal(map[string]any{"imports": modules})
	if err != nil {
		return err
	}
	// Marshal escapes <, > and &, so no text can end the element that holds it.
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	connect, nonce := "'self'", rand.Text()
	if r != nil {
		// No text can hold its own hash, so this nonce is safe and yet repeatable.
		connect, nonce = "'none'", fmt.Sprintf("%x", sha256.Sum256(data))
	}
	_, err = strings.NewReplacer(
		"{{nonce}}", nonce, "{{connect}}", connect, "{{style}}", style, "{{imports}}", string(imports), "{{data}}", string(data),
	).WriteString(w, markup)
	return err
}
