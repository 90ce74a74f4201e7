apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      initContainers:
      - name: install-strake
        image: registry.example/strake-tools # built from ../Containerfile
        command: [cp, /usr/local/bin/strake, /usr/local/bin/strake-fn, /opt/strake/]
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          seccompProfile:
            type: RuntimeDefault
        volumeMounts:
        - name: strake
          mountPath: /opt/strake
      containers:
      - name: argocd-repo-server
        env:
        - name: STRAKE_CACHE_DIR
          value: "off" # a cache would be shared by every project
        volumeMounts:
        - name: strake
          mountPath: /opt/strake
          readOnly: true
      volumes:
      - name: strake
        emptyDir: {}
