resources:
- ../base
namespace: staging
images:
- name: example.com/shop
  newTag: 1.5.0-rc.1
