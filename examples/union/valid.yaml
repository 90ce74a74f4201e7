apiVersion: example.com/v1
kind: Setting
metadata:
  name: verbose
spec:
  value:
    boolean: true
---
apiVersion: example.com/v1
kind: Setting
metadata:
  name: sample-rate
spec:
  value:
    number: 0.25
---
apiVersion: example.com/v1
kind: Setting
metadata:
  name: greeting
spec:
  value:
    string: hello
