MATCH (p:Predicate)
WHERE $first <= coalesce(p.load, 0) <= $load
RETURN p.id, p.term, CASE WHEN p.is_fact THEN 'fact' ELSE 'type' END
