UNWIND $rows AS row
MATCH (p:Predicate {digest: row.digest})
WHERE p.term = row.term AND p.gives_type = row.gives_type
RETURN row.digest AS digest, p.id AS id, p.type AS type
