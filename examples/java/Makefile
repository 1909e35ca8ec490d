# Builds on Debian's Java libraries.
PROTOS := $(wildcard ../../proto/docdyn/v1/*.proto)
LIBRARIES := error_prone_annotations geronimo-annotation-1.3-spec guava perfmark-api protobuf \
  $(addprefix grpc-,api context core netty protobuf protobuf-lite stub) \
  $(addprefix netty-,buffer codec codec-http codec-http2 common handler resolver tcnative transport)
JARS := $(LIBRARIES:%=/usr/share/java/%.jar)
# Debian's Netty can negotiate HTTP/2 only through this, but looks for it under
# another name.
NATIVE_TLS := $(wildcard /usr/lib/*/jni/libnetty-tcnative.so)
export CLASSPATH := build/classes:$(subst $() ,:,$(JARS))

build/order.jar: Order.java $(PROTOS)
	mkdir -p build/stubs
	protoc -I ../../proto --plugin=protoc-gen-grpc=/usr/bin/grpc_java_plugin \
	  --java_out=build/stubs --grpc_out=build/stubs $(PROTOS)
	javac -d build/classes -sourcepath build/stubs Order.java
	install -D $(NATIVE_TLS) build/classes/META-INF/native/libnetty_tcnative.so
	printf 'Class-Path: \n' >build/manifest
	printf '  %s\n' $(JARS) >>build/manifest
	jar --create --file $@ --manifest build/manifest --main-class Order -C build/classes .

.PHONY: lint
lint: build/order.jar
	javac -Xlint:all,-path -Werror -d build/lint Order.java
