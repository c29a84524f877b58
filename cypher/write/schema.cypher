CREATE CONSTRAINT graphqa_term_id IF NOT EXISTS FOR (n:Term) REQUIRE n.id IS UNIQUE;
CREATE CONSTRAINT graphqa_predicate_id IF NOT EXISTS FOR (n:Predicate) REQUIRE n.id IS UNIQUE;
CREATE INDEX graphqa_predicate_digest IF NOT EXISTS FOR (n:Predicate) ON n.digest;
CREATE INDEX graphqa_predicate_key IF NOT EXISTS FOR (n:Predicate) ON n.key;
CREATE INDEX graphqa_term_key IF NOT EXISTS FOR (n:Term) ON n.key;
CREATE INDEX graphqa_alias_key IF NOT EXISTS FOR (n:Alias) ON n.key;
CREATE FULLTEXT INDEX graphqa_search IF NOT EXISTS FOR (n:Term|Alias) ON EACH [n.key]
OPTIONS {indexConfig: {`fulltext.analyzer`: 'cjk'}}
