# Topple's shipped settings. Lay your own over them with --config FILE, or with TOPPLE_* variables.
# docs/settings.md lists every key. A relative path starts from the folder of the file that gives it.

# The rules beyond ownership. Without these, no delete propagates. The word 'shipped' stands for config/patches.
# Add a folder of your own with [shipped, mine], or use yours alone with [no-shipped, mine].
patches: [shipped]

# bootstrapServers: kafka-1:9092,kafka-2:9092

# Hook topics whose entities link to each other belong to one estate.
# estates:
#   default: [ATLAS_HOOK, TRINO_HOOK]

# Any Kafka client or Streams setting.
# kafka:
#   security.protocol: SASL_SSL
#   sasl.mechanism: SCRAM-SHA-512
