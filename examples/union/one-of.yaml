- op: add
  path: /spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/value/oneOf
  value:
  - required: [boolean]
  - required: [number]
  - required: [string]
