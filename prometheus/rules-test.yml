# Run with: promtool test rules rules-test.yml
rule_files: [recording-rules.yml, alert-rules.yml]
tests:
  - name: a watcher in trouble raises each alert, and a healthy one none
    interval: 1m
    input_series:
      - {series: 'ordeval_alarm{instance="bad", rule="ccc<0.1"}', values: 1x20}
      - {series: 'ordeval_alarm{instance="good", rule="ccc<0.1"}', values: 0x20}
      - {series: 'ordeval_state_save_failing{instance="bad"}', values: 1x20}
      - {series: 'ordeval_state_save_failing{instance="good"}', values: 0x20}
      - {series: 'ordeval_rows_total{instance="bad"}', values: 0+100x20}
      - {series: 'ordeval_rows_total{instance="good"}', values: 0+100x20}
      - {series: 'ordeval_rows_total{instance="idle"}', values: 7x20}
      - {series: 'ordeval_rows_total{instance="gone"}', values: 7 stale}
      - {series: 'ordeval_unreadable_rows_total{instance="bad"}', values: 0+10x20}
      - {series: 'ordeval_unreadable_rows_total{instance="good"}', values: 0+1x20}
      - {series: 'up{instance="good"}', values: 1x20}
      - {series: 'up{instance="gone"}', values: 1 0x19}
      - {series: 'up{instance="no-watcher"}', values: 0x20}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OrdevalAlarm", instance="bad"}', value: 1}
          - {labels: '{alertname="OrdevalStateNotSaved", instance="bad"}', value: 1}
          - {labels: '{alertname="OrdevalUnreadableRows", instance="bad"}', value: 1}
          - {labels: '{alertname="OrdevalNoRows", instance="idle"}', value: 1}
          - {labels: '{alertname="OrdevalWatcherDown", instance="gone"}', value: 1}

  # In "flipped", half the samples are (0, 1) and half (1, 0). In "flat", all are (1, 1).
  - name: a flipped model is low, and a flat stream has no CCC
    interval: 1m
    input_series:
      - {series: 'ordeval_samples{job="flipped", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_truth{job="flipped", scope="window"}', values: 200x20}
      - {series: 'ordeval_sum_of_predictions{job="flipped", scope="window"}', values: 200x20}
      - {series: 'ordeval_sum_of_squared_truth{job="flipped", scope="window"}', values: 200x20}
      - {series: 'ordeval_sum_of_squared_predictions{job="flipped", scope="window"}', values: 200x20}
      - {series: 'ordeval_sum_of_squared_errors{job="flipped", scope="window"}', values: 400x20}
      - {series: 'ordeval_samples{job="flat", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_truth{job="flat", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_predictions{job="flat", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_squared_truth{job="flat", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_squared_predictions{job="flat", scope="window"}', values: 400x20}
      - {series: 'ordeval_sum_of_squared_errors{job="flat", scope="window"}', values: 0x20}
    promql_expr_test:
      - expr: sum by (job) (job:ordeval_ccc:pooled)
        eval_time: 20m
        exp_samples:
          - {labels: '{job="flipped"}', value: -1}
      - expr: count by (alertname, job) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="OrdevalPooledCccLow", job="flipped"}', value: 1}
