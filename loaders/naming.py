"""Facts that name their subject, in the standard vocabularies."""

from collections.abc import Iterable

from graphqa.loaders.triple import Role, Triple
from graphqa.text import local_name

_SKOS = "http://www.w3.org/2004/02/skos/core#"
_ROLES = {
    "http://www.w3.org/2000/01/rdf-schema#label": Role.NAME,
    f"{_SKOS}prefLabel": Role.NAME,
    "http://schema.org/name": Role.NAME,
    "https://schema.org/name": Role.NAME,
    "http://xmlns.com/foaf/0.1/name": Role.NAME,
    "http://purl.org/dc/terms/title": Role.NAME,
    "http://purl.org/dc/elements/1.1/title": Role.NAME,
    "http://rdf.freebase.com/ns/type.object.name": Role.NAME,
    "www.freebase.com/type/object/name": Role.NAME,
    f"{_SKOS}altLabel": Role.ALIAS,
    f"{_SKOS}hiddenLabel": Role.ALIAS,
    "http://schema.org/alternateName": Role.ALIAS,
    "https://schema.org/alternateName": Role.ALIAS,
    "http://xmlns.com/foaf/0.1/nick": Role.ALIAS,
    "http://rdf.freebase.com/ns/common.topic.alias": Role.ALIAS,
    "www.freebase.com/common/topic/alias": Role.ALIAS,
}
_REDIRECT = "http://dbpedia.org/ontology/wikiPageRedirects"
NAMING_PREDICATES = {*_ROLES, _REDIRECT}


def names_in(triples: Iterable[Triple]) -> list[Triple]:
    """The names and aliases that these facts imply."""
    names = []
    for fact in [triple for triple in triples if triple[1] in NAMING_PREDICATES and triple.role is Role.FACT]:
        if fact.predicate == _REDIRECT:
            names.append(Triple(fact.object, "alias", local_name(fact.subject), True, role=Role.ALIAS))
        elif fact.object.strip():
            names.append(fact._replace(role=_ROLES[fact.predicate]))
    return names
