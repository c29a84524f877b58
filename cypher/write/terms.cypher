// A stored term keeps its summary and name until the load commits. The new ones wait beside them.
UNWIND $rows AS row
WITH row, row.properties AS new
MERGE (t:Term {id: new.id})
ON CREATE SET t = new, t.load = $stamp
WITH row, new, t, coalesce(t.steps, []) AS steps
SET t:Staged, t.staged = $stamp,
    t.staged_steps = CASE WHEN new.steps IS NULL THEN t.steps ELSE steps + [s IN new.steps WHERE NOT s IN steps] END
FOREACH (_ IN CASE WHEN t.load = $stamp AND new.name_rank IS NOT NULL OR new.name_rank < coalesce(t.name_rank, 99)
                   THEN [1] ELSE [] END |
  SET t.staged_name = new.name, t.staged_name_rank = new.name_rank, t.staged_name_key = row.name_key)
FOREACH (_ IN CASE WHEN row.literal THEN [1] ELSE [] END | SET t:Literal)
RETURN count(CASE WHEN t.load = $stamp AND NOT row.literal THEN 1 END) AS created,
       count(CASE WHEN coalesce(t.term, t.name) <> coalesce(new.term, new.name) THEN 1 END) AS clashes
