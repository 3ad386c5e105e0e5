// Package protocol holds the gRPC service between paretogen and a plugin. It is
// generated from model.proto by "make generate".
package protocol
