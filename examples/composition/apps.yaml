apiVersion: example.org/v1
kind: App
metadata:
  name: shop
  namespace: store
spec:
  image: registry.example.org/shop:1.4
  replicas: 3
---
apiVersion: example.org/v1
kind: App
metadata:
  name: search
  namespace: store
spec:
  image: registry.example.org/search:2.0
  port: 9200
