apiVersion: example.com/v1
kind: WorkerPool
metadata:
  name: batch
spec:
  size: large
  minWorkers: 5
  maxWorkers: 20
