// Each row is [subject, object, predicate id, relationship type, caption]. The ends are Neo4j's own node ids,
// which spares two index seeks, and which can't be reused while the writer holds its lock.
UNWIND $rows AS row
MATCH (s) WHERE id(s) = row[0]
MATCH (o) WHERE id(o) = row[1]
WITH row[2] AS p, row, s, o SKIP 0
WHERE NOT EXISTS { (s)-[r]->(o) WHERE r.p = p }
CREATE (s)-[:$(row[3]) {p: p, name: row[4], load: $stamp}]->(o)
RETURN p, count(*) AS created
