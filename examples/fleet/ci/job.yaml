# Renders the fleet on two pods. The claim holds a checkout in repo/, and gets the result in rendered/.
apiVersion: batch/v1
kind: Job
metadata:
  name: render-fleet
spec:
  completionMode: Indexed
  completions: 2
  parallelism: 2
  template:
    spec:
      restartPolicy: Never
      securityContext:
        fsGroup: 65534
      containers:
      - name: strake
        image: registry.example.com/strake-fn # built from strake's Containerfile
        workingDir: /fleet/repo
        command: [strake, build, "--shard=$(JOB_COMPLETION_INDEX)/2", --output=../rendered, clusters/...]
        volumeMounts:
        - name: fleet
          mountPath: /fleet
      volumes:
      - name: fleet
        persistentVolumeClaim:
          claimName: fleet # ReadWriteMany
