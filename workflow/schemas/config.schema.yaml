$schema: https://json-schema.org/draft/2020-12/schema
description: >
  The workflow's config. The names of methods and protocols, the `scan` section and each method's section
  are added when this file is loaded, from the `setting(...)` fields in the code that uses them.
type: object
additionalProperties: false
required: [dataset, results, methods, protocols, views, seed]
properties:
  dataset: { type: string, minLength: 1 }
  results: { type: string, minLength: 1, pattern: "^[^{}]*$" }
  methods: { type: array, minItems: 1, uniqueItems: true, items: { type: string } }
  protocols: { type: array, minItems: 1, uniqueItems: true, items: { type: string } }
  skip_unreadable: { type: boolean }
  rerank: { type: boolean }
  outside:
    description: "Matrices made elsewhere: {name: {protocol: file}}"
    type: object
    propertyNames: { pattern: "^[A-Za-z][A-Za-z0-9_]*$" }
    additionalProperties: { type: object, minProperties: 1, additionalProperties: { type: string } }
  variants:
    description: "Further settings to run beside the main ones: {name: {overrides}}"
    type: object
    propertyNames: { pattern: "^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$" }
    additionalProperties: { type: object }
  views: { type: integer, minimum: 1, maximum: 20 }
  seed: { type: integer, minimum: 0, maximum: 4294967295 }
