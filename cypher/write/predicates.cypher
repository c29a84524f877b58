// $stamp is the load's number, or null in a first load. What an addition writes is :Staged until it is settled.
UNWIND $rows AS row
CREATE (p:Predicate)
SET p = row, p.load = $stamp
FOREACH (_ IN CASE WHEN $whole THEN [] ELSE [1] END | SET p:Staged)
RETURN count(*) AS created
