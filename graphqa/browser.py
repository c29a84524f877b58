"""Links into Neo4j Browser. They never hold a password."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from graphqa.errors import InputError

_OVERVIEW = "MATCH fact = (:Term)-->(:Term) RETURN fact LIMIT 50"


@dataclass(frozen=True)
class Browser:
    page: str
    uri: str
    user: str | None
    database: str | None

    def __post_init__(self) -> None:
        if not self.page.lower().startswith(("http://", "https://")):
            raise InputError(f"{self.page} is not a web address; write Browser's like http://localhost:7474/browser/.")

    def link(self, cypher: str = _OVERVIEW) -> str:
        """Opens Browser with the query in its editor."""
        server = urlsplit(self.uri)
        user = f"{self.user}@" if self.user else ""
        fields = {"dbms": f"{server.scheme}://{user}{server.netloc}", "db": self.database, "cmd": "edit", "arg": cypher}
        page = self.page if urlsplit(self.page).path.strip("/") else f"{self.page.rstrip('/')}/browser/"
        return f"{page}?{urlencode({name: value for name, value in fields.items() if value}, quote_via=quote)}"


def usual_page(uri: str) -> str:
    """Where a server has Browser unless it was told otherwise."""
    server = urlsplit(uri)
    host = f"[{server.hostname}]" if ":" in (server.hostname or "") else server.hostname
    return f"https://{host}:7473/browser/" if "+s" in server.scheme else f"http://{host}:7474/browser/"
