"""A gazetteer of ten sectors, which is over a thousand pages."""

from tests.bench.bench_gazetteer import measured


def rows():
    yield from measured(4000)
