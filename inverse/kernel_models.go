package inverse

func kernelModels() Catalog { return Catalog{} }
