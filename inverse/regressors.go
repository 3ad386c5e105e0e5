package inverse

func regressors() Catalog { return Catalog{} }
