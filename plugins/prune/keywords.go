package prune

// A shape is what the server decodes a keyword's value into.
type shape int

const (
	unknown shape = iota

	// The server does not store "", false, or an empty list or map of these.
	text
	flag
	texts
	values
	schemas
	namedSchemas
	dependencies
	rules

	// These it stores unless they are null.
	optionalText
	optionalFlag
	number
	integer
	value
	schema
	schemaOrSchemas
	schemaOrFlag
	externalDocs

	// This it always stores.
	requiredText
)

func (s shape) omitsEmpty() bool { return s < optionalText }

const sensitiveMarker = "x-kubernetes-sensitive-data"

// schemaKeyword follows the fields of the server's JSONSchemaProps. A test holds it to that type.
func schemaKeyword(key string) shape {
	switch key {
	case "id", "$schema", "description", "type", "format", "title", "pattern":
		return text
	case "exclusiveMaximum", "exclusiveMinimum", "uniqueItems", "nullable",
		"x-kubernetes-embedded-resource", "x-kubernetes-int-or-string":
		return flag
	case "required", "x-kubernetes-list-map-keys":
		return texts
	case "enum":
		return values
	case "allOf", "oneOf", "anyOf":
		return schemas
	case "properties", "patternProperties", "definitions":
		return namedSchemas
	case "dependencies":
		return dependencies
	case "x-kubernetes-validations":
		return rules
	case "$ref", "x-kubernetes-list-type", "x-kubernetes-map-type":
		return optionalText
	case "x-kubernetes-preserve-unknown-fields":
		return optionalFlag
	case "maximum", "minimum", "multipleOf":
		return number
	case "maxLength", "minLength", "maxItems", "minItems", "maxProperties", "minProperties":
		return integer
	case "default", "example":
		return value
	case "not":
		return schema
	case "items":
		return schemaOrSchemas
	case "additionalProperties", "additionalItems":
		return schemaOrFlag
	case "externalDocs":
		return externalDocs
	}
	return unknown
}

func ruleKeyword(key string) shape {
	switch key {
	case "rule":
		return requiredText
	case "message", "messageExpression", "fieldPath":
		return text
	case "reason":
		return optionalText
	case "optionalOldSelf":
		return optionalFlag
	}
	return unknown
}

func docsKeyword(key string) shape {
	if key == "description" || key == "url" {
		return text
	}
	return unknown
}
