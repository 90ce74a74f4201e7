replicas: 1
image: nginx
