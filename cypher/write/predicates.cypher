// $stamp is the load's number, or null in a first load, which nobody reads until it is whole.
UNWIND $rows AS row
CREATE (p:Predicate)
SET p = row, p.load = $stamp
FOREACH (_ IN CASE WHEN $stamp IS NULL THEN [] ELSE [1] END | SET p:Staged)
RETURN count(*) AS created
