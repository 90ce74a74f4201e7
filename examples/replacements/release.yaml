# Local configuration feeds the build, and is not printed.
apiVersion: v1
kind: ConfigMap
metadata:
  name: release
  annotations:
    config.kubernetes.io/local-config: "true"
data:
  version: 1.4.2
