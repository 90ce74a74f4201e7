package main

import (
	"github.com/spf13/pflag"

	"github.com/strake-dev/strake/internal/edit"
)

func removeEdits() []editSpec {
	return []editSpec{
		removePaths("resource"), removePaths("component"), removePaths("transformer"),
		patchEdit("Remove the patch that has exactly these fields", (*edit.File).RemovePatch),
		removeGenerators("configmap", edit.ConfigMaps), removeGenerators("secret", edit.Secrets),
		removePairs("label", "commonLabels"), removePairs("annotation", "commonAnnotations"),
		buildMetadataEdit("Remove from buildMetadata", (*edit.File).RemoveBuildMetadata),
	}
}

func removePaths(name string) editSpec {
	return editSpec{use: name + " PATTERN...", short: "Remove the " + name + "s that match", example: "'old/*'",
		apply: func(f *edit.File, patterns []string) error { return f.RemovePaths(name+"s", patterns) }}
}

func removeGenerators(name, field string) editSpec {
	g := edit.Generator{Field: field}
	return editSpec{use: name + " NAME[,NAME]", short: "Remove entries from " + field, example: "app,worker --namespace staging",
		flags: func(flags *pflag.FlagSet) { namespaceFlag(flags, &g) },
		apply: func(f *edit.File, args []string) error { return f.RemoveGenerators(commaList(args[0]), g) }}
}

func removePairs(name, field string) editSpec {
	var ignoreMissing bool
	return editSpec{use: name + " KEY[,KEY]", short: "Remove keys from " + field, example: "team,owner",
		flags: func(flags *pflag.FlagSet) {
			flags.BoolVarP(&ignoreMissing, "ignore-non-existence", "i", false, "accept a key that is not there")
		},
		apply: func(f *edit.File, args []string) error {
			return f.RemovePairs(field, commaList(args[0]), ignoreMissing)
		}}
}
