resources:
- cronjob.yaml
