UNWIND $rows AS row
CREATE (t:Term {load: $stamp})
SET t += row.properties
FOREACH (_ IN CASE WHEN row.literal THEN [1] ELSE [] END | SET t:Literal)
RETURN count(CASE WHEN NOT row.literal THEN 1 END) AS created, 0 AS clashes
