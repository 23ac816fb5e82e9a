image: {repository: fanfare, tag: test, pullSecrets: [{name: registry}]}
kafka: kafka-1:9092,kafka-2:9092
namespace: shop
settings: {shards: 32, zone: Asia/Shanghai, vote-points: 1000000}
secret: {name: fanfare, hasKafkaConfig: true, hasRedisCa: true, files: [kafka-ca.pem]}
api: {publicReads: true, readOnly: true, allowOrigins: ["https://app.example.com"]}
ingest:
  jobs:
    views: {topic: views, replicas: 2, args: [--set, type=click, --map, topic=page]}
    shop: {topic: shop, mappings: [{where: action=view, set: {type: click}, map: {topic: sku}}]}
compact: {dropExpired: true}
podMonitor: {enabled: true, labels: {release: prometheus}}
podAnnotations: {team: shop}
