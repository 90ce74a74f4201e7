namespace: prod
resources:
- ../../apps/shop
- ../../apps/mailer
components:
- ../../components/high-availability
patches:
- path: scale.yaml
