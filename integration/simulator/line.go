package simulator

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/paretogen/paretogen/moea"
)

// A member is a variable as a simulator gets it: one value, or all the elements of one that has a size.
type member struct {
	name    string
	columns []int
	array   bool
}

func membersOf(variables []moea.Variable) (members []member) {
	places := map[string]int{}
	for j, v := range variables {
		switch at, known := places[v.Array]; {
		case v.Array == "":
			members = append(members, member{v.Name, []int{j}, false})
		case known:
			members[at].columns = append(members[at].columns, j)
		default:
			places[v.Array] = len(members)
			members = append(members, member{v.Array, []int{j}, true})
		}
	}
	return members
}

// inputLine writes a design as a JSON object, with the variables that are present in order.
func (e *Evaluator) inputLine(id int, x []float64) []byte {
	line, variables := []byte("{"), e.problem.Variables
	for _, m := range membersOf(variables) {
		if !slices.ContainsFunc(m.columns, func(j int) bool { return !variables[j].Absent(x) }) {
			continue
		}
		texts := make([][]byte, len(m.columns))
		for i, j := range m.columns {
			switch v := variables[j]; {
			case v.Absent(x):
				texts[i] = []byte("null")
			case v.Ordered() && !v.Whole():
				texts[i] = []byte(realText(x[j]))
			default:
				texts[i] = jsonText(v.Value(x[j]))
			}
		}
		value := bytes.Join(texts, []byte(","))
		if m.array {
			value = fmt.Appendf(nil, "[%s]", value)
		}
		line = fmt.Appendf(line, "%s:%s,", jsonText(m.name), value)
	}
	if e.config.SendIDs {
		line = fmt.Appendf(line, "%q:%d,%q:%d,", idName, id, seedName, e.seedOf(id))
	}
	return append(bytes.TrimSuffix(line, []byte(",")), "}\n"...)
}

// jsonText leaves the characters of HTML as they are, unlike json.Marshal.
func jsonText(value any) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // strings and finite numbers always encode
	return bytes.TrimSpace(text.Bytes())
}
