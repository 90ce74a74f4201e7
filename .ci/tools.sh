# Installs what the checks need beyond Go, once, and puts it on PATH. It needs
# micromamba and, for containers, Debian's or Ubuntu's packages.
tools=${STRAKE_CI_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/strake-ci}
mkdir -p "$tools/bin"
export PATH=$tools/bin:$PATH:$tools/conda/bin

if [[ ! -x $tools/conda/bin/golangci-lint ]]; then
	micromamba create -q -y -p "$tools/conda" -c conda-forge \
		kubernetes-server kubernetes-client kubernetes-helm etcd golangci-lint
fi

if ! command -v podman >/dev/null || ! command -v runc >/dev/null || ! command -v ip >/dev/null; then
	as_root=()
	[[ $EUID == 0 ]] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y podman runc iproute2
fi

if [[ ! -x $tools/bin/kustomize ]]; then
	GOBIN=$tools/bin go install sigs.k8s.io/kustomize/kustomize/v5@v5.8.2
fi

# Crossplane's function needs a newer Go than strake does. It is built against
# the release of crossplane-runtime that Crossplane's own SDK requires.
if [[ ! -x $tools/bin/function-patch-and-transform ]]; then
	(
		function=github.com/crossplane-contrib/function-patch-and-transform
		runtime=github.com/crossplane/crossplane-runtime/v2
		mkdir -p "$tools/function"
		cd "$tools/function" || exit
		export GOTOOLCHAIN=go1.27.3 GOBIN=$tools/bin
		[[ -f go.mod ]] || go mod init function
		go mod edit -require "$function@v0.11.3" -replace "$runtime=$runtime@v2.3.1"
		go install -mod=mod "$function"
	)
fi
