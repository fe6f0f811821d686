groups:
  - name: topple
    rules:
      - alert: ToppleDown
        expr: up{job="topple"} == 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Cannot scrape this instance. Read its log, and check the token.

      - alert: ToppleCannotReachKafka
        expr: topple_kafka_reachable == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No broker answers. Check Kafka and the network.

      - alert: ToppleLagging
        expr: sum by (job) (topple_lag_records) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 1,000 records have waited for 15 minutes, so deletes arrive late.

      - alert: ToppleDeadLetters
        expr: sum by (job, reason) (increase(topple_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Records were refused. Run 'topple dead-letters list'.

      - alert: ToppleCascadeHeld
        expr: sum by (job) (topple_held_cascades) > 0
        labels: {severity: critical}
        annotations:
          summary: A cascade is over the limit. Release or discard it with 'topple held'.

      - alert: ToppleRecordsLost
        expr: sum by (job) (topple_lost_records) > 0
        labels: {severity: critical}
        annotations:
          summary: Hook records expired unread. Run 'topple alerts'.

      - alert: ToppleStalled
        expr: topple_stalled_seconds > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Input waits, and nothing is committed. Run 'topple alerts' for the cause.

      - alert: ToppleNeedsAnOperator
        expr: topple_alerts > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: An alert stands, such as that of a lost or unsafe topic. Run 'topple alerts'.
