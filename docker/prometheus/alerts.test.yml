rule_files: [alerts.yml]
evaluation_interval: 1m

# Each case lists every alert that fires, so a rule that fires out of turn fails it too.
tests:
  - name: an outage counts after two minutes
    interval: 1m
    input_series:
      - {series: 'up{job="topple", instance="a"}', values: 1 0x5}
      - {series: 'up{job="topple", instance="b"}', values: 1x6}
      - {series: 'up{job="other", instance="c"}', values: 0x6}
      - {series: 'topple_kafka_reachable{job="topple", instance="b"}', values: 1 0x5}
    promql_expr_test:
      - {expr: &firing 'count by (alertname, instance, reason) (ALERTS{alertstate="firing"})', eval_time: 2m, exp_samples: []}
      - expr: *firing
        eval_time: 3m
        exp_samples:
          - {labels: '{alertname="ToppleDown", instance="a"}', value: 1}
          - {labels: '{alertname="ToppleCannotReachKafka", instance="b"}', value: 1}

  - name: lag adds up over instances, and counts only once it lasts
    interval: 1m
    input_series:
      - {series: 'topple_lag_records{job="topple", instance="a"}', values: 600x20 0x5}
      - {series: 'topple_lag_records{job="topple", instance="b"}', values: 600x26}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m, exp_samples: []}
      - {expr: *firing, eval_time: 16m, exp_samples: [{labels: '{alertname="ToppleLagging"}', value: 1}]}
      - {expr: *firing, eval_time: 22m, exp_samples: []}

  - name: one dead letter counts for 15 minutes, and a restart is none
    interval: 1m
    input_series:
      - {series: 'topple_dead_letters_total{job="topple", instance="a", reason="TOO_LARGE"}', values: 0x2 1x20 0x5}
      - {series: 'topple_dead_letters_total{job="topple", instance="a", reason="INCOMPLETE_SPLIT"}', values: 7x29}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m, exp_samples: []}
      - {expr: *firing, eval_time: 4m, exp_samples: [{labels: '{alertname="ToppleDeadLetters", reason="TOO_LARGE"}', value: 1}]}
      - {expr: *firing, eval_time: 26m, exp_samples: []}

  - name: held cascades and lost records count at once, and until they are dealt with
    interval: 1m
    input_series:
      - {series: 'topple_held_cascades{job="topple", instance="a"}', values: 0 1 0 0}
      - {series: 'topple_lost_records{job="topple", instance="a"}', values: 0 0 40 0}
    promql_expr_test:
      - {expr: *firing, eval_time: 1m, exp_samples: [{labels: '{alertname="ToppleCascadeHeld"}', value: 1}]}
      - {expr: *firing, eval_time: 2m, exp_samples: [{labels: '{alertname="ToppleRecordsLost"}', value: 1}]}
      - {expr: *firing, eval_time: 3m, exp_samples: []}

  - name: a stall counts after two minutes, and any other alert of Topple's after fifteen
    interval: 1m
    input_series:
      - {series: 'topple_stalled_seconds{job="topple", instance="a"}', values: 0 60 120 180 0x20}
      - {series: 'topple_alerts{job="topple", instance="b"}', values: 0 1x23}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m, exp_samples: []}
      - {expr: *firing, eval_time: 3m, exp_samples: [{labels: '{alertname="ToppleStalled", instance="a"}', value: 1}]}
      - {expr: *firing, eval_time: 15m, exp_samples: []}
      - {expr: *firing, eval_time: 16m, exp_samples: [{labels: '{alertname="ToppleNeedsAnOperator", instance="b"}', value: 1}]}
