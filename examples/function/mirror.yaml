# A transformer reads a ResourceList and prints it again, so any filter can be one.
apiVersion: example.com/v1
kind: Mirror
metadata:
  name: mirror
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: sed
        args: ['s|image: docker\.io/|image: mirror.example.com/|']
