# One valid object of each kind with rules, using as many fields as it can.
# The table of rules and the random mutations both start from these.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, example.com/tier: front}
  annotations: {example.com/Note: any text}
  finalizers: [example.com/cleanup]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: "1", controller: true}]
spec:
  replicas: 2
  minReadySeconds: 5
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 25%, maxUnavailable: 0}}
  selector:
    matchLabels: {app: web}
    matchExpressions: [{key: tier, operator: In, values: [front]}]
  template:
    metadata:
      labels: {app: web, tier: front}
      annotations: {container.apparmor.security.beta.kubernetes.io/setup: runtime/default}
    spec:
      serviceAccountName: web
      hostAliases: [{ip: 10.0.0.1, hostnames: [db.local]}]
      dnsConfig: {nameservers: [10.0.0.2], searches: [example.com.], options: [{name: ndots, value: "2"}]}
      resourceClaims: [{name: gpu, resourceClaimName: gpu}]
      securityContext:
        runAsUser: 1000
        fsGroup: 1000
        supplementalGroups: [5]
        seccompProfile: {type: RuntimeDefault}
        sysctls: [{name: net.core.somaxconn, value: "1024"}]
      initContainers:
      - {name: setup, image: "setup:1"}
      - {name: proxy, image: "proxy:1", restartPolicy: Always, readinessProbe: {grpc: {port: 9000}}}
      containers:
      - name: app
        image: example.com/app:1
        ports: [{name: http, containerPort: 8080}, {name: dns, containerPort: 53, hostPort: 53, protocol: UDP}]
        env:
        - {name: PLAIN, value: text}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: CPU, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
        - {name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: token, key: token}}}
        envFrom: [{configMapRef: {name: settings}, prefix: APP_}, {secretRef: {name: token}}]
        resources:
          requests: {cpu: 100m, memory: 64Mi}
          limits: {cpu: 1, memory: 128Mi, example.com/gpu: 1}
          claims: [{name: gpu}]
        resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}]
        livenessProbe: {httpGet: {path: /live, port: http, httpHeaders: [{name: X-Probe, value: live}]}, periodSeconds: 5}
        readinessProbe: {tcpSocket: {port: 8080}, successThreshold: 2}
        startupProbe: {exec: {command: [ready]}, failureThreshold: 30}
        lifecycle: {postStart: {exec: {command: [warm]}}, preStop: {sleep: {seconds: 5}}}
        securityContext:
          allowPrivilegeEscalation: false
          capabilities: {add: [NET_ADMIN], drop: [ALL]}
          appArmorProfile: {type: Localhost, localhostProfile: web}
        volumeMounts:
        - {name: scratch, mountPath: /tmp}
        - {name: settings, mountPath: /etc/app, subPath: app, readOnly: true}
        volumeDevices: [{name: data, devicePath: /dev/data}]
      volumes:
      - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
      - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: mode, path: mode.txt}]}}
      - {name: token, secret: {secretName: token}}
      - {name: data, persistentVolumeClaim: {claimName: data}}
      - {name: host, hostPath: {path: /var/log, type: Directory}}
      - {name: shared, nfs: {server: nfs.local, path: /export}}
      - name: about
        downwardAPI:
          items:
          - {path: labels, fieldRef: {fieldPath: metadata.labels}}
          - {path: memory, resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1Mi}}
      - name: bundle
        projected:
          sources:
          - serviceAccountToken: {path: token, expirationSeconds: 600}
          - configMap: {name: settings, items: [{key: mode, path: a}]}
          - secret: {name: token, items: [{key: token, path: b}]}
      - {name: vault, csi: {driver: secrets.example.com}}
      - name: cache
        ephemeral: {volumeClaimTemplate: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 10%}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      os: {name: linux}
      containers:
      - {name: agent, image: agent, ports: [{containerPort: 9100}], securityContext: {privileged: true}}
      nodeSelector: {kubernetes.io/os: linux}
      schedulingGates: [{name: example.com/quota}]
      readinessGates: [{conditionType: example.com/ready}]
      tolerations:
      - {operator: Exists}
      - {key: spot, operator: Equal, value: "true", effect: NoExecute, tolerationSeconds: 60}
      topologySpreadConstraints:
      - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: agent}}}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: cores, operator: Gt, values: ["2"]}]
              matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}]}}
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - {topologyKey: zone, namespaces: [default], labelSelector: {matchLabels: {app: db}}, matchLabelKeys: [hash]}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 100, podAffinityTerm: {topologyKey: host, namespaceSelector: {}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  serviceName: db
  replicas: 3
  ordinals: {start: 1}
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: db, image: "db:1", volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
  - metadata: {name: data}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: ReplicationController
metadata: {name: web}
spec:
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: PodTemplate
metadata: {name: web}
template:
  spec: {containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: Pod
metadata: {name: once}
spec:
  activeDeadlineSeconds: 60
  containers:
  - {name: app, image: "app:1", args: [run], resources: {limits: {cpu: 1}}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  ttlSecondsAfterFinished: 60
  template:
    metadata: {labels: {app: migrate}}
    spec:
      restartPolicy: Never
      containers:
      - name: app
        image: app:1
        ports: [{containerPort: 80}]
        env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
        livenessProbe: {httpGet: {port: 80}}
      volumes: [{name: scratch}, {name: token, secret: {secretName: token}}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: indexed}
spec:
  suspend: true
  completionMode: Indexed
  completions: 4
  parallelism: 2
  backoffLimitPerIndex: 1
  maxFailedIndexes: 2
  manualSelector: true
  selector: {matchLabels: {app: indexed}}
  podFailurePolicy:
    rules:
    - {action: FailIndex, onExitCodes: {containerName: app, operator: In, values: [1, 2]}}
    - {action: Ignore, onPodConditions: [{type: DisruptionTarget}]}
  template:
    metadata: {labels: {app: indexed}}
    spec: {restartPolicy: Never, containers: [{name: app, image: app}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: nightly}
spec:
  schedule: "*/5 1-3 * JAN mon"
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: app, image: app}]}
---
apiVersion: v1
kind: Service
metadata: {name: web}
spec:
  selector: {app: web}
  sessionAffinity: ClientIP
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 60}}
  ports: [{name: http, port: 80, targetPort: http, appProtocol: http}, {name: dns, port: 53, protocol: UDP}]
---
apiVersion: v1
kind: Service
metadata: {name: public}
spec:
  type: LoadBalancer
  clusterIP: 10.96.0.50
  ipFamilies: [IPv4]
  ipFamilyPolicy: SingleStack
  externalIPs: [192.0.2.1]
  externalTrafficPolicy: Local
  healthCheckNodePort: 30001
  loadBalancerClass: example.com/fast
  loadBalancerSourceRanges: [10.0.0.0/8]
  ports: [{port: 443, nodePort: 30002}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None}
---
apiVersion: v1
kind: Service
metadata: {name: alias}
spec: {type: ExternalName, externalName: db.example.com.}
---
apiVersion: v1
kind: Endpoints
metadata: {name: outside}
subsets: [{addresses: [{ip: 192.0.2.1, hostname: db}], ports: [{name: a, port: 80}, {name: b, port: 81}]}]
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: outside}
addressType: IPv4
endpoints: [{addresses: [192.0.2.1]}]
ports: [{name: a, port: 80}, {name: b, port: 81}]
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: web}
spec:
  ingressClassName: nginx
  defaultBackend: {resource: {apiGroup: example.com, kind: Bucket, name: assets}}
  tls: [{hosts: [example.com, "*.example.com"], secretName: tls}]
  rules:
  - host: example.com
    http:
      paths:
      - {path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}
      - {pathType: ImplementationSpecific, backend: {service: {name: web, port: {name: http}}}}
---
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata: {name: nginx}
spec: {controller: example.com/nginx, parameters: {apiGroup: example.com, kind: Settings, name: main}}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: web}
spec:
  podSelector: {matchLabels: {app: web}}
  policyTypes: [Ingress, Egress]
  ingress: [{from: [{podSelector: {}, namespaceSelector: {matchLabels: {team: a}}}], ports: [{port: http}]}]
  egress: [{to: [{ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}], ports: [{port: 80, endPort: 90, protocol: TCP}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {mode: fast}
binaryData: {logo.png: AAEC}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: frozen}
immutable: true
data: {mode: fast}
---
apiVersion: v1
kind: Secret
metadata: {name: token}
immutable: true
data: {token: aHVudGVyMg==}
stringData: {user: admin}
---
apiVersion: v1
kind: Secret
metadata: {name: registry}
type: kubernetes.io/dockerconfigjson
stringData: {.dockerconfigjson: '{"auths": {}}'}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: web}
imagePullSecrets: [{name: registry}]
---
apiVersion: v1
kind: Namespace
metadata: {name: team}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [once], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "team:reader"}
aggregationRule: {clusterRoleSelectors: [{matchLabels: {team: a}}]}
rules: [{nonResourceURLs: [/healthz], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: web}, {kind: User, name: Any One, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: reader}
roleRef: {kind: ClusterRole, name: "team:reader"}
subjects: [{kind: ServiceAccount, name: web, namespace: default}, {kind: Group, name: team}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  selector: {matchLabels: {disk: ssd}}
  resources: {requests: {storage: 2Gi}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 2Gi}
  local: {path: /mnt/disk}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [a]}]}]}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: cloud}
spec:
  accessModes: [ReadWriteOncePod]
  capacity: {storage: 2Gi}
  csi: {driver: disk.example.com, volumeHandle: vol-1}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: fast}
provisioner: disk.example.com
parameters: {type: ssd}
---
apiVersion: autoscaling/v1
kind: HorizontalPodAutoscaler
metadata: {name: simple}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 3
  targetCPUUtilizationPercentage: 80
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 5
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
  - {type: ContainerResource, containerResource: {name: memory, container: app, target: {type: AverageValue, averageValue: 1Gi}}}
  - {type: Pods, pods: {metric: {name: requests}, target: {type: AverageValue, averageValue: 10}}}
  - {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: web}, metric: {name: hits}, target: {type: Value, value: 1k}}}
  - {type: External, external: {metric: {name: queue}, target: {type: Value, value: 30}}}
  behavior:
    scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web}
spec: {minAvailable: 50%, selector: {matchLabels: {app: web}}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: team, namespace: kube-public}
spec: {hard: {requests.cpu: 4, pods: 10, count/jobs.batch: 5}}
---
apiVersion: v1
kind: LimitRange
metadata: {name: team, namespace: kube-public}
spec:
  limits: [{type: Container, min: {cpu: 10m}, defaultRequest: {cpu: 100m}, default: {cpu: 1}, max: {cpu: 2}}]
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: high}
value: 1000
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: sandbox}
handler: runsc
---
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata: {name: leader}
spec: {holderIdentity: web, renewTime: "2026-01-02T03:04:05.000000Z"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: policy}
webhooks:
- name: check.example.com
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig: {service: {namespace: default, name: web, path: /check, port: 443}, caBundle: Cg==}
  rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: policy}
webhooks:
- name: fill.example.com
  sideEffects: NoneOnDryRun
  admissionReviewVersions: [v1beta1]
  timeoutSeconds: 5
  clientConfig: {url: "https://127.0.0.1/fill"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: policy}
spec:
  matchConstraints:
    resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets]}]
  validations: [{expression: "true"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: policy}
spec: {policyName: policy, validationActions: [Deny]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.metrics.example.com}
spec:
  group: metrics.example.com
  version: v1
  groupPriorityMinimum: 100
  versionPriority: 100
  insecureSkipTLSVerify: true
  service: {namespace: default, name: absent}
