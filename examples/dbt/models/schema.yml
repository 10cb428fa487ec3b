models:
  - name: daily_metrics
    data_tests:
      - probe_sql.metric_floor:
          arguments:
            metric: mrr@10
            floor: 0.2
            min_n: 10
