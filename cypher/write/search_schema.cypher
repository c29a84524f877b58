// An alias is :Searched if its key is not its entity's own. Most are the same, and would only fill the index.
CREATE FULLTEXT INDEX graphqa_search IF NOT EXISTS FOR (n:Term|Searched) ON EACH [n.key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'cjk'}}
