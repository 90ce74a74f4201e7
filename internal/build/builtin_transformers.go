package build

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/strake-dev/strake/api/diag"
	"github.com/strake-dev/strake/api/kustomization"
	"github.com/strake-dev/strake/internal/fieldspec"
	"github.com/strake-dev/strake/resmap"
	"github.com/strake-dev/strake/resource"
	"github.com/strake-dev/strake/transformers"
)

// A builtinConfig is the configuration of a built-in plugin, being read.
type builtinConfig struct {
	evaluation
	kustomization.Source
	config *resource.Resource
}

// decode fills a struct from all but the object's header. As in kustomize, an unknown field is no error.
func (c builtinConfig) decode(target any) error {
	body := c.config.Root().Without("apiVersion").Without("kind").Without("metadata")
	return kustomization.Decoder{ScalarsAsStrings: true, UnknownFields: c.log}.Decode(body, target)
}

func (c builtinConfig) steps(ts ...resmap.Transformer) []step {
	steps := make([]step, len(ts))
	for i, t := range ts {
		steps[i] = step{t, c.config.Kind(), c.Source}
	}
	return steps
}

type withFieldSpecs struct {
	FieldSpecs []kustomization.FieldSpec `json:"fieldSpecs"`
}

func (w withFieldSpecs) fields() fieldspec.Specs { return fieldspec.Compile(w.FieldSpecs) }

func (ev evaluation) builtinTransformer(ctx context.Context, config *resource.Resource) ([]step, error) {
	readers := map[string]func(builtinConfig, context.Context) ([]step, error){
		"AnnotationsTransformer":         builtinConfig.annotations,
		"HashTransformer":                builtinConfig.hash,
		"ImageTagTransformer":            builtinConfig.image,
		"LabelTransformer":               builtinConfig.labels,
		"NamespaceTransformer":           builtinConfig.namespace,
		"PatchJson6902Transformer":       builtinConfig.json6902,
		"PatchStrategicMergeTransformer": builtinConfig.strategic,
		"PatchTransformer":               builtinConfig.patch,
		"PrefixSuffixTransformer":        builtinConfig.affixes,
		"PrefixTransformer":              builtinConfig.affixes,
		"ReplacementTransformer":         builtinConfig.replacements,
		"ReplicaCountTransformer":        builtinConfig.replicas,
		"SuffixTransformer":              builtinConfig.affixes,
		"ValueAddTransformer":            builtinConfig.valueAdd,
	}
	read := readers[config.Kind()]
	if read == nil {
		return nil, config.Errorf("kind", "there is no such built-in transformer").Suggesting(config.Kind(), slices.Sorted(maps.Keys(readers)))
	}
	return read(builtinConfig{ev, kustomization.SourceOf(config.Root()), config}, ctx)
}

func (c builtinConfig) annotations(context.Context) ([]step, error) {
	var args struct {
		withFieldSpecs
		Annotations map[string]string `json:"annotations"`
	}
	err := c.decode(&args)
	return c.steps(transformers.Pairs{Values: c.At("annotations").Strings(args.Annotations), Fields: args.fields()}), err
}

func (c builtinConfig) labels(context.Context) ([]step, error) {
	var args struct {
		withFieldSpecs
		Labels map[string]string `json:"labels"`
	}
	err := c.decode(&args)
	return c.steps(transformers.Pairs{Values: c.At("labels").Strings(args.Labels), Fields: args.fields()}), err
}

func (c builtinConfig) hash(context.Context) ([]step, error) {
	return c.steps(transformers.Hash{}), nil
}

func (c builtinConfig) image(context.Context) ([]step, error) {
	var args struct {
		withFieldSpecs
		ImageTag kustomization.Image `json:"imageTag"`
	}
	err := c.decode(&args)
	return c.steps(transformers.Images{Changes: []kustomization.Image{args.ImageTag}, Fields: args.fields()}), err
}

func (c builtinConfig) replicas(context.Context) ([]step, error) {
	var args struct {
		withFieldSpecs
		Replica kustomization.Replica `json:"replica"`
	}
	err := c.decode(&args)
	return c.steps(transformers.Replicas{Replica: args.Replica, Fields: args.fields()}), err
}

func (c builtinConfig) namespace(context.Context) ([]step, error) {
	var args struct {
		withFieldSpecs
		UnsetOnly bool                  `json:"unsetOnly"`
		Subjects  transformers.Subjects `json:"setRoleBindingSubjects"`
	}
	err := c.decode(&args)
	if !slices.Contains([]transformers.Subjects{"", transformers.DefaultSubjects, transformers.AllServiceAccounts, transformers.NoSubjects}, args.Subjects) {
		return nil, c.config.Errorf("setRoleBindingSubjects", "must be %s, %s or %s",
			transformers.DefaultSubjects, transformers.AllServiceAccounts, transformers.NoSubjects)
	}
	name := c.At("metadata").At("namespace").String(c.config.Namespace())
	return c.steps(transformers.Namespace{Name: name, Fields: args.fields(), UnsetOnly: args.UnsetOnly, Subjects: args.Subjects}), err
}

func (c builtinConfig) affixes(context.Context) (steps []step, err error) {
	var args struct {
		withFieldSpecs
		Prefix string `json:"prefix"`
		Suffix string `json:"suffix"`
	}
	if err = c.decode(&args); err == nil && args.FieldSpecs == nil {
		err = diag.Errorf(c.Pos(), "a %s needs fieldSpecs", c.config.Kind()).WithHint("add `fieldSpecs: [{path: metadata/name}]`")
	}
	if strings.Contains(c.config.Kind(), "Prefix") {
		steps = c.steps(transformers.Affix{Text: c.At("prefix").String(args.Prefix), Fields: args.fields()})
	}
	if strings.Contains(c.config.Kind(), "Suffix") {
		steps = append(steps, c.steps(transformers.Affix{Text: c.At("suffix").String(args.Suffix), Suffix: true, Fields: args.fields()})...)
	}
	return steps, err
}

func (c builtinConfig) patch(ctx context.Context) ([]step, error) {
	var args kustomization.Patch
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	return c.readPatch(ctx, args)
}

func (c builtinConfig) json6902(ctx context.Context) ([]step, error) {
	var args struct {
		Target *kustomization.Selector `json:"target"`
		Path   string                  `json:"path"`
		JSONOp string                  `json:"jsonOp"`
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	return c.readJSON6902(ctx, kustomization.Patch{Source: c.Source, Target: args.Target, Path: args.Path, Patch: args.JSONOp}, "jsonOp")
}

func (c builtinConfig) strategic(ctx context.Context) ([]step, error) {
	var args struct {
		Paths   []string `json:"paths"`
		Patches string   `json:"patches"`
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	if len(args.Paths) == 0 && args.Patches == "" {
		return nil, diag.Errorf(c.Pos(), "a %s needs paths or patches", c.config.Kind())
	}
	steps, err := c.readStrategic(ctx, args.Paths, c.At("paths"))
	if err != nil || args.Patches == "" {
		return steps, err
	}
	inline, err := c.readStrategic(ctx, []string{args.Patches}, c.At("patches").AsList())
	return append(steps, inline...), err
}

func (c builtinConfig) replacements(ctx context.Context) ([]step, error) {
	var args struct {
		Replacements []kustomization.ReplacementField `json:"replacements"`
	}
	if err := c.decode(&args); err != nil {
		return nil, err
	}
	return c.readReplacements(ctx, args.Replacements)
}

func (c builtinConfig) valueAdd(ctx context.Context) ([]step, error) {
	type withTargets struct {
		Targets []transformers.ValueAddTarget `json:"targets"`
	}
	var args struct {
		withTargets
		Value          string `json:"value"`
		TargetFilePath string `json:"targetFilePath"`
	}
	err := c.decode(&args)
	if err == nil && args.TargetFilePath != "" {
		var docs []*resource.Node
		docs, err = c.documents(ctx, c.Layer, args.TargetFilePath, c.At("targetFilePath"))
		for i := 0; i < len(docs) && err == nil; i++ {
			var file withTargets
			err = kustomization.Decoder{ScalarsAsStrings: true, UnknownFields: c.log}.Decode(docs[i], &file)
			args.Targets = append(args.Targets, file.Targets...)
		}
	}
	if err == nil && len(args.Targets) == 0 {
		err = diag.Errorf(c.Pos(), "a %s needs targets", c.config.Kind())
	}
	value := c.At("value").String(cmp.Or(strings.TrimSpace(args.Value), filepath.Base(c.Root.Dir)))
	return c.steps(transformers.ValueAdd{Value: value, Targets: args.Targets}), err
}
