package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/edit"
)

func addEdits() []editSpec {
	var noVerify, force, withoutSelector, includeTemplates bool
	forceFlag := func(flags *pflag.FlagSet) {
		flags.BoolVarP(&force, "force", "f", false, "replace a key that is already set")
	}
	addBases := func(field string) func(*edit.File, []string) error {
		return func(f *edit.File, paths []string) (err error) {
			if !noVerify {
				paths, err = f.FindBases(paths)
			}
			f.AddPaths(field, paths)
			return err
		}
	}
	return []editSpec{
		{use: "resource PATTERN|URL...", short: "Add files, folders or remote bases to resources", example: "service.yaml 'jobs/*.yaml' ../base",
			flags: func(flags *pflag.FlagSet) {
				flags.BoolVar(&noVerify, "no-verify", false, "add each argument as it is, whether or not it exists")
			},
			apply: addBases("resources")},
		{use: "base PATH[,PATH]", short: "Add folders to resources", example: "../base,../monitoring",
			apply: func(f *edit.File, args []string) error { return f.AddBases(commaList(args[0])) }},
		{use: "component PATTERN|URL...", short: "Add to components", example: "../components/tls", apply: addBases("components")},
		addFiles("transformer"), addFiles("generator"), addFiles("configuration"),
		patchEdit("Add to patches", (*edit.File).AddPatch),
		addGenerator("configmap", edit.ConfigMaps), addGenerator("secret", edit.Secrets),
		{use: "label KEY:VALUE...", short: "Add to commonLabels, or to labels", example: "--without-selector team:payments",
			flags: func(flags *pflag.FlagSet) {
				forceFlag(flags)
				flags.BoolVar(&withoutSelector, "without-selector", false, "add to labels, which leave selectors alone")
				flags.BoolVar(&includeTemplates, "include-templates", false, "with --without-selector, label pod templates too")
			},
			apply: func(f *edit.File, args []string) error {
				if withoutSelector {
					return f.AddLabels(args, includeTemplates, force)
				}
				if includeTemplates {
					return errors.New("--include-templates needs --without-selector")
				}
				return f.SetPairs("commonLabels", args, force)
			}},
		{use: "annotation KEY:VALUE...", short: "Add to commonAnnotations", example: "owner:payments", flags: forceFlag,
			apply: func(f *edit.File, args []string) error { return f.SetPairs("commonAnnotations", args, force) }},
		buildMetadataEdit("Add to buildMetadata", (*edit.File).AddBuildMetadata),
	}
}

func addFiles(name string) editSpec {
	return editSpec{use: name + " PATTERN...", short: "Add files to " + name + "s", example: name + ".yaml",
		apply: func(f *edit.File, patterns []string) error {
			paths, err := f.FindFiles(patterns...)
			f.AddPaths(name+"s", paths)
			return err
		}}
}

func addGenerator(name, field string) editSpec {
	g := edit.Generator{Field: field}
	return editSpec{use: name + " NAME", short: "Add an entry to " + field + ", or sources to an entry", example: "app --from-literal MODE=fast --from-file app.ini",
		flags: func(flags *pflag.FlagSet) {
			namespaceFlag(flags, &g)
			flags.StringArrayVar(&g.Literals, "from-literal", nil, "add `KEY=VALUE`")
			flags.StringSliceVar(&g.Files, "from-file", nil, "add the files that match `[KEY=]PATTERN`")
			flags.StringVar(&g.EnvFile, "from-env-file", "", "add a `file` of KEY=VALUE lines")
			flags.BoolVar(&g.DisableNameSuffixHash, "disableNameSuffixHash", false, "put no hash at the end of the name")
			if field == edit.Secrets {
				flags.StringVar(&g.Type, "type", "Opaque", "the type of a new Secret")
			} else {
				flags.StringVar(&g.Behavior, "behavior", "", "create; or merge or replace, for one that a base has")
			}
		},
		apply: func(f *edit.File, args []string) error { return f.AddGenerator(args[0], g) }}
}

func namespaceFlag(flags *pflag.FlagSet, g *edit.Generator) {
	flags.StringVar(&g.Namespace, "namespace", "", "the namespace of the entry")
}

func patchEdit(short string, apply func(*edit.File, kustomization.Patch) error) editSpec {
	patch := kustomization.Patch{Target: &kustomization.Selector{}}
	return editSpec{use: "patch", short: short, example: "--path scale.yaml --kind Deployment --name web",
		flags: func(flags *pflag.FlagSet) {
			flags.StringVar(&patch.Path, "path", "", "the patch's file")
			flags.StringVar(&patch.Patch, "patch", "", "the patch itself")
			flags.StringVar(&patch.Target.Group, "group", "", "the target's API group")
			flags.StringVar(&patch.Target.Version, "version", "", "the target's API version")
			flags.StringVar(&patch.Target.Kind, "kind", "", "the target's kind")
			flags.StringVar(&patch.Target.Name, "name", "", "the target's name")
			flags.StringVar(&patch.Target.Namespace, "namespace", "", "the target's namespace")
			flags.StringVar(&patch.Target.LabelSelector, "label-selector", "", "a selector of the target's labels")
			flags.StringVar(&patch.Target.AnnotationSelector, "annotation-selector", "", "a selector of the target's annotations")
		},
		apply: func(f *edit.File, _ []string) error { return apply(f, patch) }}
}

func buildMetadataEdit(short string, apply func(*edit.File, []string) error) editSpec {
	return editSpec{use: "buildmetadata OPTION[,OPTION]", short: short, example: "originAnnotations,transformerAnnotations,managedByLabel",
		apply: func(f *edit.File, args []string) error { return apply(f, commaList(args[0])) }}
}
