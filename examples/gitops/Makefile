# The targets of a Kubebuilder project that call kustomize.
KUSTOMIZE ?= strake
KUBECTL ?= kubectl
IMG ?= registry.example/web:1.0

.PHONY: deploy
deploy:
	cd app && $(KUSTOMIZE) edit set image web=$(IMG)
	$(KUSTOMIZE) build app | $(KUBECTL) apply -f -
