// With a new load number, this one write is the commit.
MATCH (kb:GraphQA)
SET kb += $changes
