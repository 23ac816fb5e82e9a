image:
  # Required. Build the project's Dockerfile and push it to your registry.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# Required. Brokers, with commas between.
kafka: ""

# The prefix of topics and keys, not the Kubernetes namespace.
namespace: fanfare

# Stored settings by flag name, such as {shards: 32, zone: Asia/Shanghai}. They apply at the first
# start. To change one later, run `fanfare rebuild` with it first.
settings: {}

secret:
  # Required. An existing Secret with the keys redis-uri, write-key and, unless api.publicReads is
  # set, read-key.
  name: ""
  # Set these if it also has the key kafka.properties (--kafka-config) or redis-ca.pem (--redis-ca).
  hasKafkaConfig: false
  hasRedisCa: false
  # The keys to mount in /etc/fanfare/secret besides those two, such as Kafka's trust store.
  files: []

javaOpts: -XX:MaxRAMPercentage=70

processor:
  replicas: 2
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}

api:
  replicas: 2
  publicReads: false
  readOnly: false
  allowOrigins: []
  service: {type: ClusterIP, port: 80}
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}

ingest:
  # One Deployment for each job, by job name:
  #   views: {topic: views, replicas: 2, args: [--set, type=click, --map, topic=page]}
  #   shop: {topic: shop, mappings: [{where: action=view, set: {type: click}, map: {topic: sku}}]}
  jobs: {}
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 1Gi}

compact:
  enabled: true
  schedule: "0 3 * * 0"
  dropExpired: false
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}

upgrade:
  enabled: true
  resources:
    requests: {cpu: "1", memory: 2Gi}
    limits: {memory: 2Gi}

# Creates a PodMonitor, which requires the Prometheus Operator.
podMonitor:
  enabled: false
  labels: {}

podAnnotations: {}
nodeSelector: {}
tolerations: []
