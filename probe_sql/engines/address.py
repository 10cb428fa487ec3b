"""Connection URLs, and keeping their secrets out of messages."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from probe_sql.engines.leaks import IN_A_URL, blotted, passwords_in, secrets_in
from probe_sql.errors import InputError

SECRET_NAME = r"\w*(?:pass|pwd|token|secret|private_key|access_key)\w*"
SECRET_SETTING = re.compile(rf"""(?i)\b{SECRET_NAME}\s*=\s*('(?:\\.|[^'])*'|[^\s&;]+)""")
DRIVER_VARIABLE = re.compile(r"PG|SNOW|DATABRICKS|GOOGLE|AWS|REDSHIFT|TRINO|CLICKHOUSE|SPARK")
LOGIN = re.compile(r"(?s)(?P<scheme>[^:]*://)(?P<user>[^:/]*):(?P<password>.*)@(?P<rest>[^@]*)")


@dataclass(repr=False)
class Address:
    """The parts of `scheme://user:password@host:port/database/schema?name=value`."""

    text: str = ""
    host: str | None = None
    port: int | None = None
    user: str | None = None
    password: str | None = None
    path: list[str] = field(default_factory=list)
    settings: dict[str, Any] = field(default_factory=dict)

    @property
    def is_url(self) -> bool:
        return "://" in self.text

    def keywords(self, *path_names: str, **renamed: str) -> dict[str, Any]:
        """The parts that are there, under a driver's names for them."""
        parts = {name: getattr(self, name) for name in ("host", "port", "user", "password")}
        named = {renamed.get(name, name): value for name, value in parts.items() if value}
        return named | dict(zip(path_names, self.path, strict=False)) | self.settings


def parse(text: str) -> Address:
    if "://" not in text:
        return Address(text)
    # People paste passwords as they are, with / ? # and @ in them.
    login = LOGIN.fullmatch(text)
    pasted = login and f"{login[1]}{login[2]}:{quote(login[3], safe='%')}@{login[4]}"
    for url in filter(None, (text, pasted)):
        with suppress(ValueError):
            parts = urlsplit(url)
            if "@" in parts.path + parts.query.partition("=")[0] or parts.fragment:
                continue
            return Address(
                text,
                parts.hostname and unquote(parts.hostname),
                parts.port,
                parts.username and unquote(parts.username),
                parts.password and unquote(parts.password),
                [unquote(part) for part in parts.path.split("/") if part],
                {
                    name: {"true": True, "false": False}.get(value.lower(), value)
                    for name, value in parse_qsl(parts.query, strict_parsing=True)
                },
            )
    raise InputError("--connection is not a URL such as scheme://user@host:port/database.")


def redacted(message: str, connection: Any) -> str:
    """The message without any secret of the connection's text or of the drivers' variables."""
    text = connection if isinstance(connection, str) else ""
    secrets = {found.strip("'") for found in SECRET_SETTING.findall(text)}
    secrets |= passwords_in(text) | secrets_in(message, IN_A_URL)
    if login := LOGIN.fullmatch(text):
        secrets.add(login["password"])
    with suppress(InputError):
        secrets.add(parse(text).password or "")
    secrets |= {
        value
        for name, value in os.environ.items()
        if DRIVER_VARIABLE.match(name) and re.fullmatch(SECRET_NAME, name, re.IGNORECASE)
    }
    message = SECRET_SETTING.sub(lambda found: found[0].removesuffix(found[1]) + "***", message)
    return blotted(message, secrets)
