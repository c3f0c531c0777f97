FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY command command
COPY internal internal
COPY provider provider
COPY templates templates
COPY validators validators
ARG TARGETOS
ARG TARGETARCH
ARG VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -ldflags="-s -w -X main.version=$VERSION" -o bin/fieldgate ./cmd/fieldgate

# fieldgate needs no shell, and trusts only the CAs that it is given.
FROM scratch
LABEL org.opencontainers.image.source=https://github.com/fieldgate/fieldgate org.opencontainers.image.licenses=Apache-2.0
COPY --from=build /src/bin/fieldgate /fieldgate
COPY LICENSE /LICENSE
USER 65532:65532
ENTRYPOINT ["/fieldgate"]
