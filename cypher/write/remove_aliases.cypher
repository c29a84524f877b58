// Each row is [entity id, text, language, whether it is a name].
UNWIND $rows AS row
MATCH (a:Alias {of: row[0]})
WHERE a.text = row[1] AND coalesce(a.language, '') = row[2] AND a.is_name = row[3]
DELETE a
RETURN row[0] AS of, row[3] AS is_name
