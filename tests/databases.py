"""Further databases on the tests' server, set up as the manual tells an operator to."""

import secrets
from contextlib import contextmanager
from types import SimpleNamespace
from urllib.parse import quote

import psycopg
from django.db import connection


@contextmanager
def outside_database(*, vector_schema="public"):
    """Its owner is no superuser."""
    server = connection.get_connection_params() | {"autocommit": True}
    name, password = f"outside_{secrets.token_hex(4)}", secrets.token_hex(8)
    host, port = server.get("host", "localhost"), server.get("port", 5432)
    with psycopg.connect(**server) as superuser:
        superuser.execute(f"CREATE ROLE {name} LOGIN CREATEROLE PASSWORD '{password}'")
        superuser.execute(f"CREATE DATABASE {name} OWNER {name} ENCODING 'UTF8' TEMPLATE template0")
        try:
            with psycopg.connect(**server | {"dbname": name}) as inside:
                inside.execute(f"CREATE SCHEMA IF NOT EXISTS {vector_schema}")
                inside.execute(f"GRANT USAGE ON SCHEMA {vector_schema} TO {name} WITH GRANT OPTION")
                inside.execute(f"CREATE EXTENSION vector WITH SCHEMA {vector_schema}")
                url = f"postgresql://{name}:{password}@{quote(host, safe='')}:{port}/{name}"
                yield SimpleNamespace(name=name, password=password, host=host, port=port, url=url, superuser=inside)
        finally:
            superuser.execute(f"DROP DATABASE {name} WITH (FORCE)")
            superuser.execute(f"DROP ROLE IF EXISTS {name}_app, {name}")
