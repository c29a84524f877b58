// Which of the question's terms share a fact, as a singer does with "singer". Pairs of two hubs are not passed in.
UNWIND $pairs AS pair
MATCH (a:Term {id: pair[0]}), (b:Term {id: pair[1]})
WITH a, b, pair SKIP 0
WHERE EXISTS { (a)-[r]-(b) WHERE coalesce(r.load, 0) <= $load }
RETURN pair[0] AS a, pair[1] AS b
