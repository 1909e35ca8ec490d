# From the repository's root: docker build -f k8s/Dockerfile -t docdyn:0.2.0 .

ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/
COPY scripts/packages/build.txt scripts/packages/package.txt scripts/packages/
RUN scripts/install-packages build package
COPY . .
RUN scripts/build -DBUILD_TESTING=OFF && cpack --config build/CPackConfig.cmake

# `--build-context packages=build/packages` replaces this stage, and with it
# the build above, by packages that are already built.
FROM scratch AS packages
COPY --from=build /src/build/packages/*.deb /

# `--target installed` stops here, for an image that also has a shell.
FROM ${BASE} AS installed
RUN --mount=type=bind,from=packages,target=/packages \
    apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive \
       apt-get install -qq -y --no-install-recommends /packages/docdyn_*.deb \
    && rm -rf /var/lib/apt/lists/* /var/cache/apt \
    && useradd --uid 65532 --user-group --create-home --no-log-init docdyn
USER 65532:65532

FROM installed AS runtime
USER root
COPY k8s/collect-runtime /
RUN /collect-runtime /runtime /usr/bin/docdyn*

FROM scratch
COPY --from=runtime /runtime /
ENV PATH=/usr/bin
# A number, so that the kubelet can tell that it is not root.
USER 65532:65532
WORKDIR /home/docdyn
EXPOSE 7460
CMD ["docdyn", "--help"]
