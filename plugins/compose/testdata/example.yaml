apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: service
  labels:
    crossplane.io/composite: search
  name: search
  namespace: store
spec:
  ports:
  - port: 80
    targetPort: 9200
  selector:
    app: search
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    crossplane.io/composition-resource-name: service
  labels:
    crossplane.io/composite: shop
  name: shop
  namespace: store
spec:
  ports:
  - port: 80
    targetPort: 8080
  selector:
    app: shop
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    crossplane.io/composition-resource-name: deployment
  labels:
    crossplane.io/composite: search
  name: search
  namespace: store
spec:
  replicas: 2
  selector:
    matchLabels:
      app: search
  template:
    metadata:
      labels:
        app: search
    spec:
      containers:
      - image: registry.example.org/search:2.0
        name: app
        ports:
        - containerPort: 9200
---
apiVersion: apps/v1
kind: Deployment
metadata:
  annotations:
    crossplane.io/composition-resource-name: deployment
  labels:
    crossplane.io/composite: shop
  name: shop
  namespace: store
spec:
  replicas: 3
  selector:
    matchLabels:
      app: shop
  template:
    metadata:
      labels:
        app: shop
    spec:
      containers:
      - image: registry.example.org/shop:1.4
        name: app
        ports:
        - containerPort: 8080
