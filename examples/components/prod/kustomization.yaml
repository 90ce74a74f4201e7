# A component adds one feature to whatever includes it.
resources:
- ../../overlays/base
components:
- ../tls
- ../metrics
namespace: prod
