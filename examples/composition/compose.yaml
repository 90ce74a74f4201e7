apiVersion: strake.dev/v1alpha1
kind: Compose
metadata:
  name: compose
  annotations:
    # Lets kustomize run this too, with strake-fn on PATH.
    config.kubernetes.io/function: |
      exec:
        path: strake-fn
spec:
  functions:
  - name: function-app
    command: [go, run, ./function]
