// An entity with aliases stays, so that removing a fact and adding its correction loses none of them.
UNWIND $ids AS id
MATCH (t:Term {id: id})
WHERE NOT EXISTS { (t)--() } AND NOT EXISTS { (:Alias {of: id}) }
WITH t, t:Literal AS literal
DELETE t
RETURN count(CASE WHEN NOT literal THEN 1 END) AS entities
