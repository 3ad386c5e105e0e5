package picture_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/paretogen/paretogen"
	"github.com/paretogen/paretogen/cmd/paretogen/internal/picture"
	"github.com/paretogen/paretogen/moea"
)

// archiveOf has m designs on the front, one dominated and one infeasible, unless the limit rules out more.
func archiveOf(t *testing.T, m int, limit float64) *moea.Archive {
	problem := moea.Problem{Name: "A & B", Variables: []moea.Variable{moea.Real("x", 0, 100)}, Constraints: []moea.Constraint{moea.AtMost("g", limit)}}
	var solutions []moea.Solution
	for i := range m + 2 {
		f, g := slices.Repeat([]float64{1}, m), 0.0
		if i < m {
			f[i], problem.Objectives = 0, append(problem.Objectives, moea.Minimize(fmt.Sprintf("<b>f%d</b>", i)))
		} else if i > m {
			f[0], g = 0.5, 1
		}
		solutions = append(solutions, moea.Solution{Trial: moea.Trial{ID: i + 1, X: []float64{float64(i)}}, Outcome: moea.Outcome{F: f, G: []float64{g}}, Status: moea.OK})
	}
	archive, err := moea.NewArchive(problem, solutions...)
	if err != nil {
		t.Fatal(err)
	}
	return archive
}

func TestSVGNamesEverythingAsText(t *testing.T) {
	for _, test := range []struct {
		m     int
		limit float64
		words []string
	}{
		{2, 0.5, []string{"A & B", "<b>f1</b> (lower is better)", "on the front", "dominated", "infeasible"}},
		{3, 0.5, []string{"<b>f0</b>", "<b>f2</b>"}},
		{8, 0.5, []string{"<b>f7</b>", "on the front"}},
		{2, -1, []string{"no design is feasible", "infeasible"}},
	} {
		var out bytes.Buffer
		var svg struct {
			Level  []string `xml:"g>text"`
			Turned []string `xml:"g>g>text"`
		}
		if err := picture.Write(t.Context(), &out, paretogen.NewResult(archiveOf(t, test.m, test.limit), 1), picture.SVG); err != nil {
			t.Fatal(err)
		}
		if err := xml.Unmarshal(out.Bytes(), &svg); err != nil {
			t.Fatal(err)
		}
		for _, words := range test.words {
			if texts := slices.Concat(svg.Level, svg.Turned); !strings.Contains(strings.Join(texts, "\n"), words) {
				t.Errorf("%d objectives: no %q in %q", test.m, words, texts)
			}
		}
	}
}

func TestPNGShowsTheFrontWhereItIs(t *testing.T) {
	var out bytes.Buffer
	if err := picture.Write(t.Context(), &out, paretogen.NewResult(archiveOf(t, 2, 0.5), 1), picture.PNG); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&out)
	if err != nil {
		t.Fatal(err)
	}
	size, quarters := img.Bounds().Size(), [2][2]bool{}
	for y := range size.Y * 9 / 10 { // above the legend
		for x := range size.X {
			if color.RGBAModel.Convert(img.At(x, y)) == (color.RGBA{0, 114, 178, 255}) {
				quarters[2*y/size.Y][2*x/size.X] = true
			}
		}
	}
	if quarters != [2][2]bool{{true, false}, {false, true}} {
		t.Errorf("the front is in the quarters %v, want top left and bottom right", quarters)
	}
}
