// A stored term keeps its summary and name until the load commits. The new ones wait beside them.
UNWIND $rows AS row
WITH row, row.properties AS new
MERGE (t:Term {id: new.id})
ON CREATE SET t = new, t.load = $stamp
WITH row, new, t, coalesce(t.steps, []) AS steps
SET t:Staged, t.staged = $stamp,
    t.staged_steps = CASE WHEN new.steps IS NULL THEN t.steps ELSE steps + [s IN new.steps WHERE NOT s IN steps] END,
    t.staged_name = CASE WHEN t.name = row.plain_name AND new.name <> t.name THEN new.name END
FOREACH (_ IN CASE WHEN row.literal THEN [1] ELSE [] END | SET t:Literal)
RETURN count(CASE WHEN t.load = $stamp AND NOT row.literal THEN 1 END) AS created,
       count(CASE WHEN coalesce(t.term, t.name) <> coalesce(new.term, new.name) THEN 1 END) AS clashes
