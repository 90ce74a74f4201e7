# strake build --enable-helm examples/helm
namespace: shop
helmCharts:
- name: web # in charts/web; with repo and version, it would be pulled
  releaseName: shop
  valuesInline:
    replicas: 3
images:
- name: nginx
  newTag: "1.29"
