// The predicates that these terms stand for. Each row is [the digest of a predicate with the same text, the id of the term].
UNWIND $rows AS row
MATCH (p:Predicate)
WHERE (p.digest = row[0] OR p.holder = row[1]) AND $first <= coalesce(p.load, 0) <= $load
RETURN row[1] AS term, p.id AS id
