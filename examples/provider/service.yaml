apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  type: LoadBalancer
  loadBalancerIP: from-the-claim
  loadBalancerSourceRanges: [from-the-office-network]
  selector: {app: web}
  ports:
  - port: 443
