# The runtime image that `make xpkg` builds without an engine. The binary has its CA roots.
FROM --platform=$BUILDPLATFORM golang:1.26.8 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN make release-binary-$TARGETARCH VERSION=$VERSION

FROM scratch
ARG TARGETARCH
COPY --from=build /src/.work/xpkg/provider-$TARGETARCH /provider
USER 2000:2000
ENTRYPOINT ["/provider"]
