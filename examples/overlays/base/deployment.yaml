apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 1
  template:
    spec:
      containers:
      - name: web
        image: example.com/shop
        ports:
        - name: http
          containerPort: 8080
