resources:
- ../base
namespace: prod
images:
- name: example.com/shop
  newTag: 1.4.2
patches:
- path: scale.yaml
