UNWIND $rows AS row
MATCH (s:Term {id: row[0]}), (o:Term {id: row[1]})
WITH row, s, o SKIP 0
WHERE $stamp IS NULL OR NOT EXISTS { (s)-[r]->(o) WHERE r.p = row[2] }
CREATE (s)-[:$(row[3]) {p: row[2], name: row[4], load: $stamp}]->(o)
RETURN count(*) AS created
