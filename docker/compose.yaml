# For a trial on one machine. Kafka, OpenSearch and Prometheus ask for no login, so every port is published on loopback only.
name: topple

x-topple: &topple
  build: {context: .., dockerfile: docker/Dockerfile, target: topple}
  environment:
    TOPPLE_BOOTSTRAP_SERVERS: kafka:19092
    TOPPLE_TOPICS_DOCUMENTS: "on"
    TOPPLE_HTTP_TOKENS_OPS_ROLE: admin
    TOPPLE_HTTP_TOKENS_OPS_SECRET: ${TOPPLE_TOKEN:?set it to the output of openssl rand -hex 32}
    TOPPLE_HTTP_TOKENS_METRICS_SECRET: ${METRICS_TOKEN:?set it to the output of openssl rand -hex 32}
  depends_on:
    hook-topic: {condition: service_completed_successfully}
  mem_limit: 2g
  read_only: true
  # RocksDB and the compression libraries unpack their native code here.
  tmpfs: ["/tmp:exec"]
  cap_drop: [ALL]
  stop_grace_period: 5m
  restart: unless-stopped

services:
  kafka:
    image: &kafka apache/kafka:4.4.0
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-topics.sh, --bootstrap-server, "kafka:19092", --list]
      interval: 15s
      timeout: 15s
      start_period: 1m
    restart: unless-stopped

  # Stands in for Atlas, which owns this topic.
  hook-topic:
    image: *kafka
    command: /opt/kafka/bin/kafka-topics.sh --bootstrap-server kafka:19092 --create --if-not-exists --topic ATLAS_HOOK
    depends_on:
      kafka: {condition: service_healthy}

  topple-1:
    <<: *topple
    ports: ["127.0.0.1:21080:21080"]
    volumes: ["topple-1:/var/lib/topple"]

  topple-2:
    <<: *topple
    ports: ["127.0.0.1:21081:21080"]
    volumes: ["topple-2:/var/lib/topple"]

  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m
    ports: ["127.0.0.1:9200:9200"]
    volumes: ["opensearch:/usr/share/opensearch/data"]
    restart: unless-stopped

  indexer:
    build: {context: .., dockerfile: docker/Dockerfile, target: indexer}
    command: --bootstrap-servers kafka:19092 --opensearch http://opensearch:9200
    depends_on:
      opensearch: {condition: service_started}
      topple-1: {condition: service_healthy}
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v3.5.0
    ports: ["127.0.0.1:9090:9090"]
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    secrets: [metrics-token]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:12.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it to a password for the user admin}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/topple.json
    ports: ["127.0.0.1:3000:3000"]
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/topple.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/topple.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/topple.json:ro
    restart: unless-stopped

secrets:
  metrics-token: {environment: METRICS_TOKEN}

volumes:
  kafka:
  opensearch:
  prometheus:
  topple-1:
  topple-2:
