FROM golang:1.26-bookworm AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
RUN CGO_ENABLED=0 GOWORK=$PWD/nodates/go.work go build -trimpath -pgo cmd/fetchmill/release.pgo -o /fetchmill \
    -ldflags "-s -w -X github.com/fetchmill/fetchmill/jobs.release=${VERSION}" ./cmd/fetchmill

FROM debian:bookworm-slim
# Tesseract reads scanned PDFs; add tesseract-ocr-deu and the like for other languages than English.
# curl is for health checks, and tini reaps Chromium's orphaned children.
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates chromium-headless-shell curl fonts-liberation tesseract-ocr tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --uid 10001 fetchmill
COPY --from=build /fetchmill /usr/local/bin/fetchmill

# Chromium keeps its sandbox for any user but root. It builds that from user
# namespaces, which the container must permit: see the worker in compose.yaml.
USER 10001
WORKDIR /home/fetchmill
ENTRYPOINT ["tini", "--", "fetchmill"]
CMD ["worker"]
