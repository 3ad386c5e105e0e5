package problems

import "math"

// wfgOptimum is where the shifts put the best value of a distance variable.
const wfgOptimum = 0.35

func wfg1(y []float64, k int) []float64 {
	apply(apply(y[k:], shiftLinear), biasFlat)
	return apply(y, func(v float64) float64 { return math.Pow(v, 0.02) })
}

func wfg2(y []float64, k int) []float64 {
	distance := apply(y[k:], shiftLinear)
	pairs := len(distance) / 2
	for i := range pairs {
		distance[i] = nonSeparable(distance[2*i:][:2], 0)
	}
	return y[:k+pairs]
}

func wfg4(y []float64, _ int) []float64 { return apply(y, shiftMultimodal(10)) }

func wfg5(y []float64, _ int) []float64 { return apply(y, shiftDeceptive) }

func wfg6(y []float64, k int) []float64 {
	apply(y[k:], shiftLinear)
	return y
}

func wfg7(y []float64, k int) []float64 {
	biasByLater(y, k)
	return wfg6(y, k)
}

func wfg8(y []float64, k int) []float64 {
	earlier := 0.0 // the sum of the values before any bias
	for i, v := range y {
		if i >= k {
			y[i] = biasByMean(v, earlier/float64(i))
		}
		earlier += v
	}
	return wfg6(y, k)
}

func wfg9(y []float64, k int) []float64 {
	biasByLater(y, len(y)-1)
	apply(y[:k], shiftDeceptive)
	apply(y[k:], shiftMultimodal(95))
	return y
}

// shiftLinear is the paper's s_linear(y, 0.35).
func shiftLinear(y float64) float64 {
	switch miss := y - wfgOptimum; {
	case math.Abs(miss) < 2e-16:
		// Scaling can leave no variable that lands on 0.35 exactly, and WFG1's
		// power of 0.02 would turn that rounding error into a distance near 0.5.
		return 0
	case miss < 0:
		return -miss / wfgOptimum
	default:
		return miss / (1 - wfgOptimum)
	}
}

// shiftDeceptive is s_decept(y, 0.35, 0.001, 0.05): a narrow well at the optimum,
// and broad slopes that lead away from it to nearly as low values at 0 and 1.
func shiftDeceptive(y float64) float64 {
	const well, decoy = 0.001, 0.05
	switch {
	case y < wfgOptimum-well:
		return decoy + (1-decoy)*y/(wfgOptimum-well)
	case y > wfgOptimum+well:
		return decoy + (1-decoy)*(1-y)/(1-wfgOptimum-well)
	default:
		return min(math.Abs(y-wfgOptimum)/well, 1)
	}
}

// shiftMultimodal is s_multi(y, 30, hills, 0.35).
func shiftMultimodal(hills float64) func(float64) float64 {
	const minima = 30
	return func(y float64) float64 {
		half := shiftLinear(y) / 2
		return (1 + math.Cos((4*minima+2)*math.Pi*(0.5-half)) + 4*hills*half*half) / (hills + 2)
	}
}

// biasFlat is b_flat(y, 0.8, 0.75, 0.85).
func biasFlat(y float64) float64 {
	const level, from, to = 0.8, 0.75, 0.85
	if y < from {
		return level * y / from
	}
	return level + (1-level)*max(y-to, 0)/(1-to)
}

// biasByMean is b_param(y, mean, 0.98/49.98, 0.02, 50): a power of y whose
// exponent runs through 0.02, 1 and 50 as the mean runs through 0, 0.5 and 1.
func biasByMean(y, mean float64) float64 {
	if mean <= 0.5 {
		return math.Pow(y, 0.02+1.96*mean)
	}
	return math.Pow(y, 1+98*(mean-0.5))
}

// biasByLater biases each of the first count values by the mean of all after it.
func biasByLater(y []float64, count int) {
	later := 0.0 // the sum of the values before any bias
	for i := len(y) - 1; i >= 0; i-- {
		v := y[i]
		if i < count {
			y[i] = biasByMean(v, later/float64(len(y)-1-i))
		}
		later += v
	}
}

func plainMean(group []float64, _ int) float64 { return mean(group) }

// weightedMean is r_sum with the weight 2i for variable i.
func weightedMean(group []float64, start int) float64 {
	var sum, weights float64
	for i, y := range group {
		sum += wfgScale(start+i) * y
		weights += wfgScale(start + i)
	}
	return sum / weights
}

// nonSeparable is r_nonsep with the whole group as its degree.
func nonSeparable(group []float64, _ int) float64 {
	sum := 0.0
	for i, y := range group {
		sum += y
		for _, other := range group[:i] {
			sum += 2 * math.Abs(y-other)
		}
	}
	half := (len(group) + 1) / 2
	return sum / float64(half*(1+2*len(group)-2*half))
}
