from trail.runtime.dumps import fitted

SCRIPT = b"""SET lock_timeout = 0;
SET transaction_timeout = 0;
CREATE SCHEMA public;
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;
CREATE TABLE public.vectors (vector public.halfvec(384));
COPY public.notes (text) FROM stdin;
SET transaction_timeout = 0;
Use public.halfvec here.
\\.
CREATE INDEX ON public.vectors USING hnsw (public.binary_quantize(vector) public.bit_hamming_ops);
"""
FITTED = b"""SET lock_timeout = 0;
CREATE SCHEMA IF NOT EXISTS public;
CREATE TABLE public.vectors (vector extensions.halfvec(384));
COPY public.notes (text) FROM stdin;
SET transaction_timeout = 0;
Use public.halfvec here.
\\.
CREATE INDEX ON public.vectors USING hnsw (extensions.binary_quantize(vector) extensions.bit_hamming_ops);
"""


def test_a_dump_is_fitted_to_an_older_server_and_its_rows_are_left_alone():
    lines = fitted(SCRIPT.splitlines(keepends=True), known_settings={"lock_timeout"}, vector_schema="extensions")
    assert b"".join(lines) == FITTED
