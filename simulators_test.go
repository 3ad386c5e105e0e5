// These simulators serve tests that would take minutes under the race detector.
//go:build !race

package paretogen_test

import (
	"context"
	"errors"
	"math"
	"math/cmplx"

	"github.com/paretogen/paretogen/moea"
)

func cantilever() (moea.Problem, func(x []float64) (f, g []float64)) {
	problem := moea.Problem{
		Variables:   []moea.Variable{moea.Real("w", 10, 50), moea.Real("h", 20, 120)},
		Objectives:  []moea.Objective{moea.Minimize("mass")},
		Constraints: []moea.Constraint{moea.AtMost("stress", 250), moea.AtMost("sag", 12)},
	}
	return problem, func(x []float64) (f, g []float64) {
		w, h := x[0], x[1]
		return []float64{0.00785 * w * h}, []float64{1.2e7 / (w * h * h), 3.81e7 / (w * h * h * h)}
	}
}

// heatSinkVariables and heatSink are those of examples/python.
func heatSinkVariables() []moea.Variable {
	return []moea.Variable{
		moea.Real("fin_height", 10, 60),
		{Name: "fin_thickness", Min: 0.5, Max: 3, Step: 0.1},
		moea.Int("fins", 4, 40),
		{Name: "airflow", Min: 5e-4, Max: 5e-2, Log: true},
		moea.Choice("metal", "aluminium", "copper"),
	}
}

func heatSink(x []float64) (mass, power, noise float64, fits bool) {
	const side = 0.08
	height, thickness, fins, airflow := x[0]/1000, x[1]/1000, x[2], x[3]
	conductivity, density := []float64{205, 390}[int(x[4])], []float64{2700, 8960}[int(x[4])]
	gap := (side - fins*thickness) / (fins - 1)
	speed := airflow / ((fins - 1) * gap * height)
	film := 0.664 * math.Sqrt(speed*side/1.6e-5) * math.Cbrt(0.71) * 0.026 / side
	reach := height * math.Sqrt(2*film/(conductivity*thickness))
	area := side * (2*fins*height*math.Tanh(reach)/reach + (fins-1)*gap)
	capacity := 1180 * airflow
	mass = 1000 * density * side * (side*0.004 + fins*thickness*height)
	power = -50 * capacity * math.Expm1(-film*area/capacity)
	return mass, power, 10 * math.Log10(100+2*math.Pow(speed, 5)), gap >= 0.0005
}

// heatSinkOf evaluates the problem that has the mass and then the power as objectives, or the power as its first constraint.
func heatSinkOf(problem moea.Problem) moea.Func {
	return func(_ context.Context, x []float64) (f, g []float64, err error) {
		mass, power, noise, fits := heatSink(x)
		if !fits {
			return nil, nil, errors.New("the fins do not fit on the base")
		}
		outputs := []float64{mass, power, noise}
		return outputs[:len(problem.Objectives)], outputs[len(problem.Objectives):], nil
	}
}

// lightestHeatSink searches a grid for the least mass with some power and noise, in the design and with its height and airflow off by some shares.
func lightestHeatSink(power, noise, heightOff, airflowOff float64) float64 {
	lightest := math.Inf(1)
	for fins := 4.0; fins <= 40; fins++ {
		for height := 10.0; height <= 60; height += 0.25 {
			for airflow := 5e-4; airflow <= 5e-2; airflow *= 1.02 {
				mass, _, _, _ := heatSink([]float64{height, 0.5, fins, airflow, 0})
				_, least, _, _ := heatSink([]float64{height * (1 - heightOff), 0.5, fins, airflow * (1 - airflowOff), 0})
				_, _, loudest, _ := heatSink([]float64{height * (1 - heightOff), 0.5, fins, airflow * (1 + airflowOff), 0})
				if least >= power && loudest <= noise {
					lightest = min(lightest, mass)
				}
			}
		}
	}
	return lightest
}

// lowPass is a fifth-order elliptic filter from stock parts, whose coils and capacitors are off by factors that are conditions.
func lowPass() (moea.Problem, func(x []float64) (f, g []float64)) {
	series := func(name string, from float64, count int) moea.Variable {
		var values []float64
		for k := range count {
			values = append(values, math.Round(from*math.Pow(10, float64(k)/24)))
		}
		return moea.Catalogue(name, values...)
	}
	problem := moea.Problem{
		Variables: []moea.Variable{
			series("c1", 100, 21), series("c3", 100, 21), series("c5", 100, 21), series("c2", 10, 32), series("c4", 10, 32), series("l2", 470, 12), series("l4", 470, 12),
			moea.Condition(moea.Catalogue("kl", 0.97, 1.03)), moea.Condition(moea.Catalogue("kc", 0.98, 1.02)),
		},
		Objectives:  []moea.Objective{moea.Minimize("loss"), moea.Maximize("stop")},
		Constraints: []moea.Constraint{moea.AtLeast("return", 12)},
	}
	return problem, func(x []float64) (f, g []float64) {
		loss, stop, returned := 0.0, math.Inf(1), math.Inf(1)
		for hertz := 1e6; hertz < 1e8; hertz *= 1.03 {
			s := complex(0, 2*math.Pi*hertz)
			capacitor := func(j int) complex128 { return s * complex(x[j]*x[8]*1e-12, 0) }
			voltage, current := complex128(1), 1.0/50+capacitor(2)
			for _, k := range []int{1, 0} {
				coil := s*complex(x[5+k]*x[7]*1e-9, 0) + complex(1e-3*x[5+k], 0)
				voltage += current / (1/coil + capacitor(3+k))
				current += voltage * capacitor(k)
			}
			incident := (voltage + 50*current) / 2
			if hertz <= 1e7 {
				loss = max(loss, 20*math.Log10(cmplx.Abs(incident)))
				returned = min(returned, -20*math.Log10(cmplx.Abs(voltage/incident-1)))
			} else if hertz >= 1.6e7 {
				stop = min(stop, 20*math.Log10(cmplx.Abs(incident)))
			}
		}
		return []float64{loss, stop}, []float64{returned}
	}
}
