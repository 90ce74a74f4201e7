package resource

import "strings"

// The annotations in which kustomize keeps what [Meta] holds here. Functions see
// them, and a file that some other build wrote may have them.
const (
	internalPrefix = "internal.config.kubernetes.io/"

	previousNames      = internalPrefix + "previousNames"
	previousNamespaces = internalPrefix + "previousNamespaces"
	previousKinds      = internalPrefix + "previousKinds"
	prefixes           = internalPrefix + "prefixes"
	suffixes           = internalPrefix + "suffixes"
	generatorBehavior  = internalPrefix + "generatorBehavior"
	needsHashSuffix    = internalPrefix + "needsHashSuffix"
	helmGenerated      = internalPrefix + "helm-generated"
)

// IsBookkeeping reports whether an annotation is one that tools keep for themselves, and that no build prints.
func IsBookkeeping(annotation string) bool {
	switch annotation {
	case previousNames, previousNamespaces, previousKinds, prefixes, suffixes, generatorBehavior, needsHashSuffix, helmGenerated,
		internalPrefix + "allowNameChange", internalPrefix + "allowKindChange", internalPrefix + "refBy",
		internalPrefix + "path", internalPrefix + "index", internalPrefix + "id", internalPrefix + "seqindent",
		internalPrefix + "annotations-migration-resource-id", "config.kubernetes.io/path", "config.kubernetes.io/index", "config.k8s.io/id":
		return true
	}
	return false
}

// RecordedMeta returns r's [Meta] as kustomize's annotations. Those with no value are not to be set.
func (r *Resource) RecordedMeta() map[string]string {
	var names, namespaces, kinds []string
	for _, key := range r.meta.Previous {
		names, namespaces, kinds = append(names, key.Name), append(namespaces, key.Namespace), append(kinds, key.Kind)
	}
	record := map[string]string{
		previousNames: strings.Join(names, ","), previousNamespaces: strings.Join(namespaces, ","), previousKinds: strings.Join(kinds, ","),
		prefixes: strings.Join(r.meta.Prefixes, ","), suffixes: strings.Join(r.meta.Suffixes, ","),
		generatorBehavior: string(r.meta.Behavior),
	}
	if r.meta.Behavior == Create {
		record[generatorBehavior] = "unspecified"
	}
	if r.meta.NeedsHash {
		record[needsHashSuffix] = "enabled"
	}
	if r.meta.FromHelm {
		record[helmGenerated] = "true"
	}
	return record
}

// WithRecordedMeta returns r with whatever its annotations record set in its [Meta].
func (r *Resource) WithRecordedMeta() *Resource {
	for _, annotation := range r.Annotations().Pairs() {
		if strings.HasPrefix(annotation.Key, internalPrefix) {
			return r.WithMeta(r.readRecord)
		}
	}
	return r
}

func (r *Resource) readRecord(meta *Meta) {
	list := func(key string) []string {
		if text := r.Annotation(key); text != "" {
			return strings.Split(text, ",")
		}
		return nil
	}
	// The lists disagree if a name has a comma in it, and then say nothing that can be trusted.
	names, namespaces, kinds := list(previousNames), list(previousNamespaces), list(previousKinds)
	if names != nil && len(names) == len(namespaces) && len(names) == len(kinds) {
		meta.Previous = make([]ResId, len(names))
		for i, name := range names {
			meta.Previous[i] = ResId{Gvk{r.id.Group, r.id.Version, kinds[i]}, name, namespaces[i]}
		}
		meta.Prefixes, meta.Suffixes = list(prefixes), list(suffixes)
	}
	meta.NeedsHash = meta.NeedsHash || r.Annotation(needsHashSuffix) == "enabled"
	meta.FromHelm = meta.FromHelm || r.Annotation(helmGenerated) == "true"
	if behavior := Behavior(r.Annotation(generatorBehavior)); behavior == Merge || behavior == Replace {
		meta.Behavior = behavior
	} else if behavior != "" {
		meta.Behavior = Create
	}
}
