// Rows are as in whole_terms. A stored term keeps its summary and name until the load commits.
UNWIND $rows AS row
MERGE (t:Term {id: row[2]})
ON CREATE SET t += {
  name: row[3], key: row[4], steps: row[5], term: row[6], language: row[7], datatype: row[8],
  number: row[9], unit: row[10], date: row[11], precision: row[12], name_rank: row[13], load: $stamp
}
WITH row, t, coalesce(t.steps, []) AS steps
SET t:Staged, t.staged = $stamp,
    t.staged_steps = CASE WHEN row[5] IS NULL THEN t.steps ELSE steps + [s IN row[5] WHERE NOT s IN steps] END
FOREACH (_ IN CASE WHEN t.load = $stamp AND row[13] IS NOT NULL OR row[13] < coalesce(t.name_rank, 99)
                   THEN [1] ELSE [] END |
  SET t.staged_name = row[3], t.staged_name_rank = row[13], t.staged_name_key = row[14])
FOREACH (_ IN CASE WHEN row[1] THEN [1] ELSE [] END | SET t:Literal)
RETURN collect(row[0]) AS nodes, collect(id(t)) AS places,
       count(CASE WHEN t.load = $stamp AND NOT row[1] THEN 1 END) AS created,
       count(CASE WHEN coalesce(t.term, t.name) <> coalesce(row[6], row[3]) THEN 1 END) AS clashes
