# What the provider knows. A real one would ask a service.
- apiVersion: ipam.example.com/v1
  kind: Network
  metadata: {name: edge, labels: {reach: public}}
  spec: {prefix: 192.0.2.0/24}
- apiVersion: ipam.example.com/v1
  kind: Network
  metadata: {name: edge-standby, labels: {reach: public}}
  spec: {prefix: 198.51.100.0/24}
- apiVersion: ipam.example.com/v1
  kind: Network
  metadata: {name: office, labels: {reach: private}}
  spec: {prefix: 10.20.0.0/16}
