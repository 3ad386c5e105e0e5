package inverse

import (
	"maps"
	"slices"
)

// A Catalog maps names to functions that each return a new, unfitted model.
type Catalog map[string]func() Model

// Builtin returns the models that paretogen comes with. The caller may add to it.
func Builtin() Catalog {
	catalog := Catalog{"invgp": func() Model { return new(GP) }}
	for _, family := range []Catalog{kernelModels(), regressors(), networkModels()} {
		maps.Copy(catalog, family)
	}
	return catalog
}

// Names lists the models in alphabetical order.
func (c Catalog) Names() []string { return slices.Sorted(maps.Keys(c)) }
