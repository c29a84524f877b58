// $ids has a predicate's id once for each of its facts that was removed.
UNWIND $ids AS id
WITH id, count(*) AS removed
MATCH (p:Predicate {id: id})
SET p.facts = p.facts - removed
WITH p, p.is_fact AS is_fact WHERE p.facts = 0
DELETE p
RETURN count(CASE WHEN is_fact THEN 1 END) AS predicates
