apiVersion: example.com/v1
kind: Fleet
metadata:
  name: north
  labels: {team: core}
  annotations: {note: kept}
spec:
  replicas: 3
  owner: platform
  tier: gold
  description: null
  region: east
  ratio: 0.5
  step: 10
  paused: false
  since: "2024-05-01T10:00:00Z"
  address: 10.0.0.0/8
  port: http
  limits: {min: 1, max: 5}
  tags: [a, b]
  zones:
  - {name: east, weight: 5}
  - {name: east, protocol: UDP, weight: 10}
  steps: [{pause: 5s}, {}]
  selector: {app: web}
  source: {git: here}
  extra: {anything: [1, {deep: true}], known: {size: 1}}
  template: {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, labels: {a: b}}, data: {k: v}}
status: {replicas: 1}
