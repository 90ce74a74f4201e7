apiVersion: example.com/v1
kind: WorkerPool
metadata:
  name: batch
spec:
  region: eu-west
  maxWorkers: 3
