image:
  # Built from k8s/Dockerfile.
  repository: docdyn
  # By default, the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  # Such as [{name: registry-login}].
  pullSecrets: []

coordinator:
  # More flags, such as [--keep-days=30].
  args: []
  # A job that needs more than the memory limit is refused when it is submitted.
  # A large cluster's tree is fitted here, on all the cores that a CPU limit
  # allows.
  resources:
    requests: {cpu: 250m, memory: 1Gi}
    limits: {memory: 4Gi}
  # Holds jobs and their results, and outlives the release. Kubernetes does not
  # let an upgrade change these.
  storage:
    size: 20Gi
    # By default, the cluster's default class.
    className: ""
  podAnnotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "9090"
  nodeSelector: {}
  tolerations: []
  affinity: {}

worker:
  replicas: 2
  # Each worker runs a thread for each CPU that it requests, rounded up.
  resources:
    requests: {cpu: 500m, memory: 512Mi}
    limits: {memory: 2Gi}
  # Scales by CPU use, in place of `replicas`. Needs the metrics server.
  autoscaling:
    enabled: false
    minReplicas: 1
    maxReplicas: 16
    targetCPUUtilizationPercentage: 60
  podAnnotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}

service:
  type: ClusterIP
  port: 7460
  annotations: {}

tls:
  # Names and addresses for the generated certificate, besides the Service's and
  # localhost. Changing them replaces the certificate and its authority.
  extraHosts: []
  # Your own Secret, with tls.crt, tls.key and ca.crt. The certificate must be
  # valid for the Service's short name.
  existingSecret: ""

# Your own Secrets, each with the key `token`.
tokens:
  client: {existingSecret: ""}
  worker: {existingSecret: ""}

# Lets workers reach only the coordinator and DNS, and lets only workers and the
# peers below reach the coordinator.
networkPolicy:
  enabled: false
  clients:
    - podSelector: {matchLabels: {docdyn-client: "true"}}
  # Who may read the metrics.
  scrapers: []

# On OpenShift, set the three ids to null.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}
