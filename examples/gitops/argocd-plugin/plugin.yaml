apiVersion: argoproj.io/v1alpha1
kind: ConfigManagementPlugin
metadata:
  name: strake
spec:
  generate:
    command: [strake, build, .]
