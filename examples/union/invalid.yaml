apiVersion: example.com/v1
kind: Setting
metadata:
  name: two-members
spec:
  value:
    boolean: true
    string: hello
---
apiVersion: example.com/v1
kind: Setting
metadata:
  name: no-member
spec:
  value: {}
---
apiVersion: example.com/v1
kind: Setting
metadata:
  name: wrong-type
spec:
  value:
    number: high
