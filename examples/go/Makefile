# Builds on Debian's Go libraries, which are in a GOPATH.
PROTOS := $(wildcard ../../proto/docdyn/v1/*.proto)
export GO111MODULE := off
export GOPATH := $(CURDIR)/build:/usr/share/gocode

build/order: main.go $(PROTOS)
	mkdir -p build/src
	protoc -I ../../proto --go_out=build/src --go-grpc_out=build/src $(PROTOS)
	go build -o $@ main.go

.PHONY: lint
lint: build/order
	! gofmt -d main.go | grep .
	go vet main.go
