package inverse

func networkModels() Catalog { return Catalog{} }
