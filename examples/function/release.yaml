apiVersion: example.com/v1
kind: Release
metadata:
  name: release
  annotations:
    config.kubernetes.io/function: |
      exec:
        path: ./release.sh
        envs: [CHANNEL=stable] # -e CHANNEL=beta wins over this
