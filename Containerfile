# strake-fn as a KRM function, with strake beside it. From the top of the checkout:
#
#   CGO_ENABLED=0 GOOS=linux go build -o bin/ ./cmd/...
#   docker build -f Containerfile -t strake-fn .

# With no shell to run mkdir, WORKDIR is the way to make a folder.
FROM scratch AS folders
WORKDIR /folders/tmp
COPY internal/buildfn/image/passwd /passwd

FROM scratch
LABEL org.opencontainers.image.title="strake-fn" \
      org.opencontainers.image.source="https://github.com/strake-dev/strake" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=folders --chmod=1777 /folders/ /
# kustomize runs a function as the user named nobody.
COPY --from=folders --chmod=644 /passwd /etc/passwd
COPY --chmod=755 bin/strake bin/strake-fn /usr/local/bin/
ENV PATH=/usr/local/bin
USER 65534:65534
ENTRYPOINT ["/usr/local/bin/strake-fn"]
