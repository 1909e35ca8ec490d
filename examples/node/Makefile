PROTOS := $(wildcard ../../proto/docdyn/v1/*.proto)

build/docdyn/v1/job_service_pb.js: $(PROTOS) node_modules/.package-lock.json
	mkdir -p build
	protoc -I ../../proto --plugin=node_modules/.bin/protoc-gen-es \
	  --es_out=build --es_opt=target=js,import_extension=js $(PROTOS)

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

.PHONY: lint
lint: build/docdyn/v1/job_service_pb.js
	node_modules/.bin/eslint
