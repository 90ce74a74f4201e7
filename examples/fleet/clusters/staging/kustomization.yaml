namespace: staging
resources:
- ../../apps/shop
