MATCH (n)
UNWIND CASE labels(n) WHEN [] THEN [''] ELSE labels(n) END AS label
UNWIND keys(n) + [''] AS property
RETURN label, property, count(*) AS count
ORDER BY label, property
