resources:
- ../../overlays/base
configMapGenerator:
- name: settings
  envs:
  - settings.env
secretGenerator:
- name: database
  literals:
  - PASSWORD=only-an-example
patches:
- patch: |-
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: shop
    spec:
      template:
        spec:
          containers:
          - name: web
            envFrom:
            - configMapRef: {name: settings}
            - secretRef: {name: database}
