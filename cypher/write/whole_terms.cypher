// Rows are lists, and nodes are made with all their properties at once: maps and SET take twice as long.
UNWIND $rows AS row
CREATE (t:$(CASE WHEN row[1] THEN ['Term', 'Literal'] ELSE 'Term' END) {
  id: row[2], name: row[3], key: row[4], steps: row[5], term: row[6], language: row[7], datatype: row[8],
  number: row[9], unit: row[10], date: row[11], precision: row[12], name_rank: row[13], load: $stamp
})
RETURN collect(row[0]) AS nodes, collect(id(t)) AS places, count(CASE WHEN NOT row[1] THEN 1 END) AS created, 0 AS clashes
