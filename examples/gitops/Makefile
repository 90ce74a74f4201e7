# The targets of a Kubebuilder project that call kustomize.
KUSTOMIZE ?= $(CURDIR)/bin/kustomize
KUBECTL ?= kubectl
IMG ?= registry.example/web:1.0

.PHONY: deploy
deploy: kustomize
	cd app && $(KUSTOMIZE) edit set image web=$(IMG)
	$(KUSTOMIZE) build app | $(KUBECTL) apply -f -

# Kubebuilder downloads kustomize in this target. `make -o kustomize` skips it.
.PHONY: kustomize
kustomize: $(KUSTOMIZE)
