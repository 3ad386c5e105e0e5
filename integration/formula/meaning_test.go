package formula_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/paretogen/paretogen/integration/formula"
	"github.com/paretogen/paretogen/moea"
	"github.com/paretogen/paretogen/moea/space"
)

var typed = []moea.Variable{
	moea.Real("a", 0, 9), moea.Real("b", 0, 9), moea.Int("n", 1, 12), {Name: "s", Min: 0.05, Max: 0.95, Step: 0.1}, moea.Int("on", 0, 1), moea.Int("off", 0, 1),
	moea.Choice("coat", "none", "paint", "a", "x//y; #1"), moea.Choice("version", "1.1", "1.10", "2"), moea.Real("a/n", 1, 2), moea.Real("x01", 1, 2),
}

func TestHabitsOfOtherLanguagesAreRefusedByName(t *testing.T) {
	for text, want := range map[string]string{
		"b <= a // 2": "// is neither", "(a // 2) <= b": "floor(a / b)", "b ≤ a // 2": "//", "b <= a /* 2 */": "/* starts", "b <= a # why": "# starts",
		"a <= 8 % b": "starts no comment", "a <= 8 % the limit": "% starts", "a <= 8 ! the limit": "! starts", "a <= 50% - b": "50% is no percentage", "a <= 5%": "0.05",
		"-a^2 < -1": "write -(a ^ 2)", "exp(-(a-1)^2) < 0.5": "spreadsheet", "a^2^3 < 9": "order of a ^ b ^ c", "on ^ off == 1": "on != off",
		"(n - 5) % 3 == 1": "sign of (n - 5) % 3", "n / 2 * 2 == n": "floor(n / 2)", "mod(n, 2) == 0": "a % b", "LOG(a) < 1": "log10",
		"on == off == 1": "chained", "(a > 1) == (b > 1) == (n > 1)": "chained", "1 < a < 2 == (b > 1)": "chained",
		"not a == b": "not (a == b)", `not coat == "paint"`: "not (a == b)", "!on": "parentheses", "(a > 1) + (b > 1) <= 1": "? 1 : 0",
		"a < 1,5": "1,5 has a comma", "a < max(b, 1,5)": "1,5 could be", "n in [1,5, 2,5]": "1,5 could be", "n in [1,000]": "000 starts with 0",
		"n < 010": "010 starts with 0", "n < 20-010": "010 starts", "a < 1.0_8": "1.0_8 has a kind", "a < 1d-3": "1d-3 has a Fortran",
		"n in 1..4": "for a range, write", "n in (1, 2)": "square brackets", "a in [2, 5]": "2 <= a <= 5", "a not in [2, 5]": "range",
		"a < 1; b < 1": "; is not", "a | min(b) < 2": "| is not", "a < 1 | b < 1": "write or", "a < 1 & b < 1": "& is not", "|a - b| < 1": "abs(a)",
		"a ~= 1": "~= is not", "a <> 1": "<> is not", "a /= 1": "/= is not", "a .lt. 1": ".lt. is Fortran", "a.*b < 1": ".* is not", "a =< 1": "=< is not",
		"a > 1 => b > 1": "not (p) or q", "a < (1 if on == 1 else 2)": "condition ? a : b", "IF(a < 1, b, 2) < 1": "condition ? a : b", "a ?: 1 < 2": "a condition",
		"coat == 1": "no choice", `coat == "Paint"`: `"paint"`, "version < 2": "has choices", "version == 1.10": "in quotes", "coat == a": "both a variable and a choice",
		`coat == "none" or "paint"`: "can only be compared", "a/n < 1.5": `$env["a/n"]`,
		"s == 0.3": "s is never 0.3", "s != 0.3": "steps of 0.1", "n in [2, 2.5, 3]": "n is never 2.5", `coat == "paint" or x01 == 0`: "x01 is never 0",
		`coat == "paint" or a == b`: "abs(left - right)", "not (a != b)": "continuous", "a * b == 0": "continuous", "max(a, b) == 5": "continuous",
		"on == 1 ? a + b == 9 : true": "continuous", "a % 0.5 == 0": "give it a step", "n < (a == b ? 9 : 3)": "continuous",
	} {
		if _, err := formula.Parse(text, typed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestWhatIsPlainIsReadAsMeant(t *testing.T) {
	problem := moea.Problem{Variables: typed}
	space := moea.NewSpace(problem)
	for text, want := range map[string]func(a, b, n float64) bool{
		"-a**2 < -9":                     func(a, _, _ float64) bool { return a > 3 },
		"-(a^2) < -9":                    func(a, _, _ float64) bool { return a > 3 },
		"(-a)^2 + 0 - b^2 < 0":           func(a, b, _ float64) bool { return a < b },
		"2**n**2 > 100":                  func(_, _, n float64) bool { return n > 2 },
		"(2^n)^2 > 2^(2^3)":              func(_, _, n float64) bool { return n > 4 },
		"a^-1*b < 1":                     func(a, b, _ float64) bool { return b < a },
		"n / 2 > 1":                      func(_, _, n float64) bool { return n > 2 },
		"(n - 5) % 3 == 0":               func(_, _, n float64) bool { return int(n)%3 == 2 },
		"(n - 1)%3 == 1":                 func(_, _, n float64) bool { return int(n)%3 == 2 },
		"12 % n == 0":                    func(_, _, n float64) bool { return 12%int(n) == 0 },
		"1 < a <= b":                     func(a, b, _ float64) bool { return 1 < a && a <= b },
		"(a > 4) != (b > 4)":             func(a, b, _ float64) bool { return (a > 4) != (b > 4) },
		"n in [2,4,10] || a > 8;":        func(a, _, n float64) bool { return n == 2 || n == 4 || n == 10 || a > 8 },
		"max(0,2*a) < min(b,9,x01*9)":    func(a, b, _ float64) bool { return 2*a < b },
		"a * 1e-03 < 4.05e+00/1_000":     func(a, _, _ float64) bool { return a < 4.05 },
		"a != b and a / n < 1":           func(a, _, n float64) bool { return a < n },
		"x01 == 0 or a / x01 < 0 or a<5": func(a, _, _ float64) bool { return a < 5 },
		`(coat == "x//y; #1" ? 1 : 1) * a < 5 and (s == 0.35 or s != 0.35)`: func(a, _, _ float64) bool { return a < 5 },
	} {
		rule, err := formula.Parse(text, typed)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if again, err := restored(text); err != nil || !reflect.DeepEqual(again, rule) {
			t.Errorf("%s is restored as another rule: %v", text, err)
		}
		for _, u := range space.LatinHypercube(200, moea.NewRNG(1, 0)) {
			if x := space.Decode(u); rule.Holds(x) != want(x[0], x[1], x[2]) {
				t.Errorf("%s is wrong at %v", text, x)
				break
			}
		}
	}
}

func TestAStoredRuleKeepsItsReading(t *testing.T) {
	space := moea.NewSpace(moea.Problem{Variables: typed})
	for text, want := range map[string]func(a, b, n float64) bool{
		"b <= a // 2":        func(a, b, _ float64) bool { return b <= a },
		"b <= /* half */ a":  func(a, b, _ float64) bool { return b <= a },
		"-a^2 < -9":          func(a, _, _ float64) bool { return a > 3 },
		"n < 010":            func(_, _, n float64) bool { return n < 10 },
		"a <= 8 % b":         func(a, b, _ float64) bool { return a <= math.Mod(8, b) },
		"(n - 5) % 3 == 1":   func(_, _, n float64) bool { return n == 6 || n == 9 || n == 12 },
		"n > 6 or a == b":    func(_, _, n float64) bool { return n > 6 },
		"a | min(b) < 2":     func(a, b, _ float64) bool { return min(a, b) < 2 },
		"s != 0.3 and n > 6": func(_, _, n float64) bool { return n > 6 },
	} {
		rule, err := restored(text)
		if err != nil {
			t.Fatalf("%s: %v", text, err)
		}
		for _, u := range space.LatinHypercube(200, moea.NewRNG(1, 0)) {
			if x := space.Decode(u); rule.Holds(x) != want(x[0], x[1], x[2]) {
				t.Fatalf("%s is wrong at %v", text, x)
			}
		}
	}
}

// restored reads a rule as a run file does.
func restored(text string) (moea.Rule, error) {
	p, err := formula.Revive(moea.Problem{Variables: typed, Objectives: []moea.Objective{moea.Minimize("f")}, Rules: []moea.Rule{space.LostRule{Name: text, Text: true}}})
	if err != nil {
		return nil, err
	}
	return p.Rules[0], nil
}
