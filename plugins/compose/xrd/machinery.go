package xrd

import (
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/strake-dev/strake/plugins/compose/crossplane"
)

// This file holds the fields that Crossplane adds to each composite and claim.

type fields = map[string]props

func (d *definition) compositeFields(scope crossplane.Scope) fields {
	reference := object(texts("apiVersion", "kind", "name", "namespace"), "apiVersion", "kind")
	if scope == crossplane.Namespaced {
		delete(reference.Properties, "namespace") // it composes only in its own
	}
	own := d.selectionFields()
	own["resourceRefs"] = listOf(reference, "atomic")
	if scope != crossplane.LegacyCluster {
		return fields{"crossplane": object(own)}
	}
	own["claimRef"] = requiredTexts("apiVersion", "kind", "namespace", "name")
	own["writeConnectionSecretToRef"] = requiredTexts("name", "namespace")
	return own
}

func (d *definition) claimFields() fields {
	own := d.selectionFields()
	own["compositeDeletePolicy"] = choice(d.DefaultCompositeDeletePolicy, "Background", "Foreground")
	own["resourceRef"] = requiredTexts("apiVersion", "kind", "name")
	own["writeConnectionSecretToRef"] = requiredTexts("name")
	return own
}

// selectionFields are those that choose a Composition.
func (d *definition) selectionFields() fields {
	labels := props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Allows: true, Schema: new(text())}}
	selector := object(fields{"matchLabels": labels}, "matchLabels")
	return fields{
		"compositionRef":              requiredTexts("name"),
		"compositionSelector":         selector,
		"compositionRevisionRef":      requiredTexts("name"),
		"compositionRevisionSelector": selector,
		"compositionUpdatePolicy":     choice(d.DefaultCompositionUpdatePolicy, "Automatic", "Manual"),
	}
}

func statusFields(scope crossplane.Scope) fields {
	timestamp := props{Type: "string", Format: "date-time"}
	condition := object(texts("message", "reason", "status", "type"), "lastTransitionTime", "reason", "status", "type")
	condition.Properties["lastTransitionTime"] = timestamp
	condition.Properties["observedGeneration"] = props{Type: "integer", Format: "int64"}
	conditions := listOf(condition, "map")
	conditions.XListMapKeys = []string{"type"}

	own := fields{"conditions": conditions}
	if scope == crossplane.LegacyCluster {
		own["connectionDetails"] = object(fields{"lastPublishedTime": timestamp})
		own["claimConditionTypes"] = listOf(text(), "set")
	}
	return own
}

func text() props { return props{Type: "string"} }

func texts(names ...string) fields {
	all := make(fields, len(names))
	for _, name := range names {
		all[name] = text()
	}
	return all
}

func requiredTexts(names ...string) props { return object(texts(names...), names...) }

func object(properties fields, required ...string) props {
	return props{Type: "object", Properties: properties, Required: required}
}

func listOf(item props, listType string) props {
	return props{Type: "array", Items: &apiextensionsv1.JSONSchemaPropsOrArray{Schema: &item}, XListType: &listType}
}

// choice returns a string that is one of values, with a default unless that is empty.
func choice(byDefault string, values ...string) props {
	schema := text()
	for _, value := range values {
		schema.Enum = append(schema.Enum, apiextensionsv1.JSON{Raw: []byte(strconv.Quote(value))})
	}
	if byDefault != "" {
		schema.Default = &apiextensionsv1.JSON{Raw: []byte(strconv.Quote(byDefault))}
	}
	return schema
}
