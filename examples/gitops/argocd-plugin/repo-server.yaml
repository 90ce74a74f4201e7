apiVersion: apps/v1
kind: Deployment
metadata:
  name: argocd-repo-server
spec:
  template:
    spec:
      containers:
      - name: strake
        image: registry.example/strake-tools # built from ../Containerfile
        command: [/var/run/argocd/argocd-cmp-server]
        env:
        - name: STRAKE_CACHE_DIR
          value: "off" # a cache would be shared by every project
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop: [ALL]
          readOnlyRootFilesystem: true
          runAsNonRoot: true
          runAsUser: 999
          seccompProfile:
            type: RuntimeDefault
        volumeMounts:
        - name: var-files
          mountPath: /var/run/argocd
        - name: plugins
          mountPath: /home/argocd/cmp-server/plugins
        - name: strake-plugin
          mountPath: /home/argocd/cmp-server/config/plugin.yaml
          subPath: plugin.yaml
        - name: strake-tmp
          mountPath: /tmp
      volumes:
      - name: strake-plugin
        configMap:
          name: strake-plugin
      - name: strake-tmp
        emptyDir: {}
