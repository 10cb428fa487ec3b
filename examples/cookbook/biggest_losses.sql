SELECT query,
  max(value) FILTER (run = 'bm25.run') AS bm25,
  max(value) FILTER (run = 'dense.run') AS dense
FROM (
  {{ probe_sql.evaluate(rankings=['fixtures/bm25.run', 'fixtures/dense.run'], relevance='fixtures/qrels.txt',
       metrics=[probe_sql.ndcg(k=10)], per_query=true) }}
) AS m
GROUP BY query ORDER BY dense - bm25 LIMIT 3
