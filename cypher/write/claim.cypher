// Mark the database as a KB's. Load -1 means that nothing is committed, so readers see an empty KB.
MERGE (kb:GraphQA {id: 0})
ON CREATE SET kb += $empty
MERGE (:GraphQALock {id: 0})
