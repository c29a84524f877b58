// Each row is [[subject id, object id, predicate id], relationship type, caption].
UNWIND $rows AS row
MATCH (s:Term {id: row[0][0]}), (o:Term {id: row[0][1]})
WITH row, row[0][2] AS p, s, o SKIP 0
WHERE $whole OR NOT EXISTS { (s)-[r]->(o) WHERE r.p = p }
CREATE (s)-[:$(row[1]) {p: p, name: row[2], load: $stamp}]->(o)
RETURN p, count(*) AS created
