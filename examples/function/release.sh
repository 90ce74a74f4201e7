#!/bin/sh
# A generator prints resources. This one asks for a hash, which references then follow.
cat <<END
apiVersion: v1
kind: ConfigMap
metadata:
  name: release
  annotations:
    kustomize.config.k8s.io/needs-hash: "true"
data:
  CHANNEL: "$CHANNEL"
END
