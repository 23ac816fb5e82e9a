# Kafka, Redis, two processors and the API on one machine. There are no default keys; make them:
#   for name in FANFARE_WRITE_KEY FANFARE_READ_KEY REDIS_PASSWORD; do
#     echo "$name=$(openssl rand -hex 24)"
#   done > .env
#   docker compose up --build --wait
name: fanfare

x-servers: &servers
  FANFARE_KAFKA: kafka:29092
  FANFARE_REDIS: redis://:${REDIS_PASSWORD:?see the top of docker-compose.yml}@redis:6379

x-fanfare: &fanfare
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  kafka:
    image: apache/kafka:4.4.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: "1"
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://0.0.0.0:29092,OUTSIDE://0.0.0.0:9092,CONTROLLER://127.0.0.1:29093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:29092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:29093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      # With one broker, only the disk makes an acknowledged event safe.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: "1"
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: "0"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: "1"
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: "1"
    ports:
      - 127.0.0.1:9092:9092
    volumes:
      - kafka:/var/lib/kafka/data
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:29092", --list]
      interval: 15s
      timeout: 15s
      start_period: 1m

  redis:
    image: redis:8
    restart: unless-stopped
    command:
      - redis-server
      - --requirepass
      - ${REDIS_PASSWORD}
      - --appendonly
      - "yes"
      # Locks, serials and sessions are not in Kafka, so they are on disk before they are answered.
      - --appendfsync
      - always
      - --maxmemory-policy
      - noeviction
      - --lazyfree-lazy-expire
      - "yes"
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD}
    ports:
      - 127.0.0.1:6380:6379
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD-SHELL, "redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s
      start_period: 1m

  # More: docker compose up --scale processor=4. Up to one for each shard has work.
  processor:
    <<: *fanfare
    command: [process]
    environment: *servers
    deploy:
      replicas: 2
    depends_on:
      kafka: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test: [CMD, fanfare, status]
      interval: 15s
      start_period: 1m

  api:
    <<: *fanfare
    command: [serve, --host, 0.0.0.0, --port, "8080"]
    environment:
      <<: *servers
      FANFARE_WRITE_KEY: ${FANFARE_WRITE_KEY:?see the top of docker-compose.yml}
      FANFARE_READ_KEY: ${FANFARE_READ_KEY:?see the top of docker-compose.yml}
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      processor: {condition: service_healthy}
    healthcheck:
      test: [CMD, curl, --silent, --fail, "http://127.0.0.1:8080/v1/status"]
      interval: 5s
      start_period: 1m

volumes:
  kafka:
  redis:
