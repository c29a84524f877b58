// Each row is [term id, predicate id, whether the term was the object]. Take the step from a summary if no edge has it.
UNWIND $rows AS row
MATCH (t:Term {id: row[0]})
WHERE NOT CASE WHEN row[2] THEN EXISTS { (t)<-[r]-() WHERE r.p = row[1] } ELSE EXISTS { (t)-[r]->() WHERE r.p = row[1] } END
WITH t, collect(2 * row[1] + toInteger(row[2])) AS gone
SET t.steps = nullIf([step IN t.steps WHERE NOT step IN gone], [])
