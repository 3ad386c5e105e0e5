package inverse

func networkModels() Catalog {
	return Catalog{
		"dae":              func() Model { return new(DAE) },
		"walkpull":         func() Model { return new(walkPull) },
		"walkpull-npp":     func() Model { return &walkPull{nearest: true} },
		"walkpull-net":     func() Model { return new(networkPull) },
		"walkpull-net-npp": func() Model { return &networkPull{walkPull: walkPull{nearest: true}} },
		"walkpull-guided":  func() Model { return new(guidedPull) },
		"mlp":              func() Model { return new(mlp) },
		"mlp-each":         func() Model { return &mlp{each: true} },
		"mlp-guided":       func() Model { return new(guidedMLP) },
	}
}
