# The ConfigMap's name ends in a hash of its content, and the Deployment follows
# that name, so a change of settings restarts the pods.
resources:
- ../base
configMapGenerator:
- name: settings
  behavior: merge
  literals:
  - LOG_LEVEL=warn
