"""A folder's own settings, and the neo4j.conf that is written from them."""

import json
import random
import socket
from dataclasses import asdict, dataclass
from pathlib import Path

from graphqa.errors import StoreError
from graphqa.resources import memory_share
from graphqa.store.schema import QUERY_TIMEOUT_S, SHARED_TYPE_STYLE

FOLDER_FORMAT = 1
SETTINGS_FILE = "graphqa.json"
HOST = "127.0.0.1"


@dataclass(frozen=True)
class Settings:
    bolt_port: int
    http_port: int
    ports_chosen_for: str  # the folder's path at that time: a copy must not compete with its original
    data: str = "data-0"
    format: int = FOLDER_FORMAT

    @classmethod
    def read(cls, home: Path) -> "Settings":
        path = home / SETTINGS_FILE
        try:
            fields = json.loads(path.read_bytes())
            if fields["format"] != FOLDER_FORMAT:
                raise StoreError(f"{home} has folder format {fields['format']}; upgrade graphqa to open it.")
            return cls(**fields | {port: int(fields[port]) for port in ("bolt_port", "http_port")})
        except (ValueError, KeyError, TypeError) as error:
            raise StoreError(f"{path} is damaged ({error}); repair it or restore it from a backup.") from error

    def write(self, home: Path) -> None:
        partial = home / f"{SETTINGS_FILE}.part"
        partial.write_text(json.dumps(asdict(self), indent=2) + "\n", encoding="utf-8")
        partial.replace(home / SETTINGS_FILE)


def is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


def choose_ports() -> tuple[int, int]:
    """Two free ports. They are random so that stopped KBs rarely share one, and below those that the OS lends."""
    while True:
        port = random.SystemRandom().randrange(20000, 32000, 2)
        if is_free(port) and is_free(port + 1):
            return port, port + 1


def write_conf(home: Path, settings: Settings) -> None:
    bolt = f"{HOST}:{settings.bolt_port}"
    conf = {
        "server.directories.data": settings.data,
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.enabled": "true",
        "server.bolt.listen_address": bolt,
        "server.bolt.advertised_address": bolt,
        "server.http.enabled": "true",
        "server.http.listen_address": f"{HOST}:{settings.http_port}",
        "server.http.advertised_address": f"{HOST}:{settings.http_port}",
        "server.https.enabled": "false",
        "server.memory.pagecache.size": f"{memory_share(0.15, 16384)}m",
        "dbms.security.auth_enabled": "true",
        "dbms.security.allow_csv_import_from_file_urls": "false",
        "dbms.usage_report.enabled": "false",
        "client.allow_telemetry": "false",
        "browser.post_connect_cmd": f"{SHARED_TYPE_STYLE}; config autoComplete: false",
        # Browser's page calls analytics and font hosts whatever the settings above say.
        "dbms.security.http_static_content_security_policy_header": (
            "default-src 'self'; script-src 'self' 'unsafe-inline' 'unsafe-eval'; style-src 'self' 'unsafe-inline'; "
            "img-src 'self' data:; font-src 'self' data:; worker-src 'self' blob:; "
            f"connect-src 'self' ws://{bolt} http://{bolt}; frame-ancestors 'none'"
        ),
        "db.transaction.timeout": f"{QUERY_TIMEOUT_S}s",
        "db.tx_log.preallocate": "false",
        "db.tx_log.rotation.retention_policy": "keep_none",
        # By default Lucene merges its segments two at a time, which rewrites a large index over and over.
        "internal.dbms.index.lucene.merge_factor": "30",
        "internal.dbms.index.lucene.population_max_buffered_docs": "1000000",
        "internal.dbms.index.lucene.population_ram_buffer_size": str(memory_share(0.02, 512) // 4),
        "internal.dbms.index_population.workers": "0",  # one for each core
        "internal.dbms.bolt.netty_server_shutdown_quiet_period": "0",
    }
    for name in ("conf", "logs", "web"):
        (home / name).mkdir(exist_ok=True)
    lines = ["# graphqa rewrites this file at every start.", *(f"{name}={value}" for name, value in conf.items())]
    (home / "conf" / "neo4j.conf").write_text("\n".join(lines) + "\n", encoding="utf-8")
