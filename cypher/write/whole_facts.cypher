// Rows are as in facts. There is nothing to check for, and so no read that the writes would have to wait behind.
UNWIND $rows AS row
MATCH (s) WHERE id(s) = row[0]
MATCH (o) WHERE id(o) = row[1]
CREATE (s)-[:$(row[3]) {p: row[2], name: row[4], load: $stamp}]->(o)
RETURN row[2] AS p, count(*) AS created
