# These need recording-rules.yml. The thresholds and times are a start: set your own.
groups:
  - name: ordeval-alerts
    rules:
      - alert: OrdevalAlarm
        expr: ordeval_alarm == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} has raised {{ $labels.rule }}"

      - alert: OrdevalPooledCccLow
        expr: job:ordeval_ccc:pooled{scope="window"} < 0.1 and job:ordeval_samples:sum >= 250
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The pooled CCC of {{ $labels.job }} is low"

      - alert: OrdevalNoRows
        expr: increase(ordeval_rows_total[10m]) == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is reading no rows"

      - alert: OrdevalUnreadableRows
        expr: rate(ordeval_unreadable_rows_total[10m]) > 0.05 * rate(ordeval_rows_total[10m])
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot read over 5% of its rows"

      - alert: OrdevalLinesWithoutRows
        expr: ordeval_lines_since_row > 200
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} is reading lines that hold no rows"

      - alert: OrdevalStateNotSaved
        expr: ordeval_state_save_failing == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} cannot save its state"

      # A watcher that is down drops out of the pooled values, which then cover only the rest.
      - alert: OrdevalWatcherDown
        expr: up == 0 and on (job, instance) last_over_time(ordeval_rows_total[1d])
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.instance }} is down"
