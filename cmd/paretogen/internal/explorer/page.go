package explorer

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/paretogen/paretogen/cmd/paretogen/internal/status"
)

//go:embed page/*.js
var scripts embed.FS

var (
	//go:embed page/index.html
	markup string
	//go:embed page/style.css
	style string
)

// A report is the data of an offline page.
type report struct {
	Run      *view           `json:"run"`
	Standing status.Standing `json:"standing"`
	// Forecasts has one for each of some conditions.
	Forecasts   []forecast   `json:"forecasts"`
	Explanation *explanation `json:"explanation"`
}

// WriteReport writes the page as one file that needs no server. It answers from
// the evaluated designs and about n predicted ones. inUse says that the run is still going.
func WriteReport(ctx context.Context, w io.Writer, run Run, inUse bool, n int) error {
	run.Verify = nil
	v, err := newView(ctx, run, 0)
	if err != nil {
		return err
	}
	r := &report{Run: v, Standing: v.standing(run, inUse), Forecasts: []forecast{}}
	if run.Advise != nil {
		if r.Explanation, err = newExplanation(ctx, run); err != nil {
			return err
		}
	}
	if run.Advise != nil && n > 0 {
		advisor, err := run.Advise(ctx)
		if err != nil {
			return err
		}
		const leastEach = 20
		settings := v.settings()
		for _, given := range settings {
			f, err := newForecast(ctx, v, advisor, given, max(n/len(settings), min(n, leastEach)))
			if r.Forecasts = append(r.Forecasts, f); err != nil {
				return err
			}
		}
	}
	r.redact()
	return writePage(w, r)
}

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
