CREATE TABLE probe_sql_history(probe_sql_format BIGINT, settings VARCHAR, batch BIGINT, run VARCHAR, period_no BIGINT, period VARCHAR, slice VARCHAR, metric VARCHAR, numerator DOUBLE, denominator DOUBLE, n BIGINT);
INSERT INTO probe_sql_history VALUES
  (1, '{"by": "device", "every": "day", "metrics": ["mrr"], "ranks": "log.csv"}', 1798888327025001208, 'log.csv', 20513, '2026-03-01', 'device=pc', 'mrr', 0.5, 1.0, 1),
  (1, '{"by": "device", "every": "day", "metrics": ["mrr"], "ranks": "log.csv"}', 1798888327025001208, 'log.csv', 20513, '2026-03-01', 'device=tv', 'mrr', 1.0, 1.0, 1),
  (1, '{"by": "device", "every": "day", "metrics": ["mrr"], "ranks": "log.csv"}', 1798888327025001208, 'log.csv', 20514, '2026-03-02', 'device=tv', 'mrr', 0.25, 1.0, 1);
