package inverse

func kernelModels() Catalog {
	return Catalog{
		"invrbf": func() Model { return new(rbf) },
		"invtgp": func() Model { return new(transferGP) },
	}
}
