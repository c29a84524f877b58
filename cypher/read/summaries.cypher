// The steps that leave any of these terms.
UNWIND $ids AS id
MATCH (t:Term {id: id})
UNWIND CASE WHEN t.staged <= $load THEN t.staged_steps ELSE t.steps END AS step
RETURN DISTINCT step
