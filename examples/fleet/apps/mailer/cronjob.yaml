apiVersion: batch/v1
kind: CronJob
metadata:
  name: mailer
spec:
  schedule: "0 6 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          containers:
          - name: mailer
            image: example.com/mailer:2.0.1
