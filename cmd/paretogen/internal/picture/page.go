package picture

import (
	"image/color"
	"io"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	pad         = 4 * vg.Millimeter
	keyHeight   = 8 * vg.Millimeter
	frontHeight = 4.5 * vg.Inch
	curveHeight = 2.3 * vg.Inch
	curveWidth  = 3.4 * vg.Inch
)

// A page sets the parts of a picture below each other: the front, and the chosen design's table and curves. Keys lie below their plots, where they hide nothing.
type page struct {
	width         vg.Length
	front, curves []*plot.Plot
	key, curveKey []series
	parallel      bool
	sheet         sheet
}

func (p page) write(w io.Writer, format Format) error {
	_, needed := p.sheet.widths()
	width := max(p.width, needed+2*pad)
	rows := slices.Collect(slices.Chunk(p.curves, int(width/curveWidth)))
	height := frontHeight + keyHeight + p.sheet.height() + vg.Length(len(rows))*curveHeight + vg.Length(min(len(rows), 1))*keyHeight
	var canvas vg.CanvasWriterTo = vgsvg.New(width, height)
	if format == PNG {
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(150))}
	}
	rest := draw.New(canvas)
	rest.SetColor(color.White)
	rest.Fill(rest.Path())
	take := func(height vg.Length) draw.Canvas {
		strip := rest
		rest.Max.Y -= height
		strip.Min.Y = rest.Max.Y
		return strip
	}
	drawRow(take(frontHeight), p.front, len(p.front))
	drawKey(take(keyHeight), p.key, p.parallel)
	if p.sheet.rows != nil {
		p.sheet.draw(take(p.sheet.height()))
	}
	for _, row := range rows {
		drawRow(take(curveHeight), row, len(rows[0]))
	}
	drawKey(rest, p.curveKey, false)
	_, err := canvas.WriteTo(w)
	return err
}

func drawRow(c draw.Canvas, plots []*plot.Plot, columns int) {
	tiles := draw.Tiles{Rows: 1, Cols: columns, PadX: pad, PadTop: pad, PadLeft: pad, PadRight: pad}
	places := plot.Align([][]*plot.Plot{slices.Concat(plots, make([]*plot.Plot, columns-len(plots)))}, tiles, c)[0]
	for j, p := range plots {
		p.Draw(places[j])
	}
}

// drawKey names some series from the last to the first. Those without a shape are lines, and with lines set, all are.
func drawKey(c draw.Canvas, all []series, lines bool) {
	const sample = 40
	text, at := textStyle(), c.Center()
	for _, s := range all {
		at.X -= (text.Width(s.name) + sample) / 2
	}
	at.X += sample / 2
	for _, s := range slices.Backward(all) {
		if lines || s.glyph.Shape == nil {
			c.StrokeLine2(s.line(), at.X-12, at.Y, at.X+6, at.Y)
		} else {
			c.DrawGlyph(s.glyph, at)
		}
		c.FillText(text, at.Add(vg.Point{X: 10}), s.name)
		at.X += text.Width(s.name) + sample
	}
}
