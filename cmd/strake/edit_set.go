package main

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/strake-dev/strake/internal/edit"
)

func setEdits() []editSpec {
	return []editSpec{
		{use: "image [NAME=]IMAGE[:TAG][@DIGEST]...", short: "Set entries of images; * keeps the name, tag or digest that is there",
			example: "app=registry.example/app:1.2 'redis=*:7'", apply: (*edit.File).SetImages},
		{use: "replicas NAME=COUNT...", short: "Set entries of replicas", example: "web=3 worker=1", apply: (*edit.File).SetReplicas},
		setField("namespace", "staging"), setField("namePrefix", "staging-"), setField("nameSuffix", "-- -v2"),
		{use: "label KEY:VALUE...", short: "Set keys of commonLabels", example: "team:payments",
			apply: func(f *edit.File, args []string) error { return f.SetPairs("commonLabels", args, true) }},
		{use: "annotation KEY:VALUE...", short: "Set keys of commonAnnotations", example: "owner:payments", apply: (*edit.File).SetAnnotations},
		setGenerator("configmap", edit.ConfigMaps), setGenerator("secret", edit.Secrets),
		buildMetadataEdit("Replace buildMetadata", (*edit.File).SetBuildMetadata),
	}
}

func setField(field, example string) editSpec {
	return editSpec{use: strings.ToLower(field) + " VALUE", short: "Set " + field, example: example,
		apply: func(f *edit.File, args []string) error {
			f.Set(field, args[0])
			return nil
		}}
}

func setGenerator(name, field string) editSpec {
	g := edit.Generator{Field: field}
	return editSpec{use: name + " NAME", short: "Change the literals or the namespace of an entry of " + field, example: "app --from-literal MODE=safe",
		flags: func(flags *pflag.FlagSet) {
			namespaceFlag(flags, &g)
			flags.StringArrayVar(&g.Literals, "from-literal", nil, "set `KEY=VALUE`, for a key that is there")
			flags.StringVar(&g.NewNamespace, "new-namespace", "", "the namespace to move the entry to")
		},
		apply: func(f *edit.File, args []string) error { return f.SetGenerator(args[0], g) }}
}
