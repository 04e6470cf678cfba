"""Writes Microsoft's older container, and Outlook's messages in it. No library does."""

import struct

_SECTOR, _SMALL_SECTOR, _SMALL = 512, 64, 4096
_NONE, _END, _TABLE = 0xFFFFFFFF, 0xFFFFFFFE, 0xFFFFFFFD


class _Sectors:
    def __init__(self, size):
        self.size, self.data, self.table = size, b"", []

    def add(self, content):
        if not content:
            return _END
        first, count = len(self.table), -(-len(content) // self.size)
        self.table += [*range(first + 1, first + count), _END]
        self.data += content.ljust(count * self.size, b"\0")
        return first


def _packed(numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers) + b"\xff" * (-4 * len(numbers) % _SECTOR)


def compound_file(tree):
    """`tree` maps names to bytes, or to further such trees."""
    large, small, entries = _Sectors(_SECTOR), _Sectors(_SMALL_SECTOR), []

    def add(name, content):
        entries.append(entry := {"name": name, "kind": 1, "next": _NONE, "child": _NONE, "start": 0, "size": 0})
        place = len(entries) - 1
        if isinstance(content, bytes):
            entry |= {
                "kind": 2,
                "start": (small if len(content) < _SMALL else large).add(content),
                "size": len(content),
            }
        else:
            for inner in reversed([add(*each) for each in content.items()]):
                entries[inner]["next"], entry["child"] = entry["child"], inner
        return place

    add("Root Entry", tree)
    entries[0] |= {"kind": 5, "start": large.add(small.data), "size": len(small.data)}
    directory = b""
    for entry in entries:
        name = f"{entry['name']}\0".encode("utf-16-le")
        links, place = (_NONE, entry["next"], entry["child"]), (entry["start"], entry["size"])
        directory += struct.pack("<64sHBB3I36xIQ", name, len(name), entry["kind"], 1, *links, *place)
    small_table, directory_start = large.add(_packed(small.table)), large.add(directory)
    tables = range(len(large.table), len(large.table) + len(large.table) // 127 + 1)
    header = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    small_tables = len(_packed(small.table)) // _SECTOR
    header += struct.pack("<8I", len(tables), directory_start, 0, _SMALL, small_table, small_tables, _END, 0)
    return (
        header + _packed(tables)[: _SECTOR - len(header)] + large.data + _packed(large.table + [_TABLE] * len(tables))
    )


def outlook_storage(properties, header_size=32, recipients=(), attachments=()):
    """`properties` maps ids to text, bytes, numbers, or the storage of a message."""
    storage, listed = {}, bytes(header_size)
    for number, value in properties.items():
        kind = {str: 0x1F, bytes: 0x102, int: 0x03, dict: 0x0D}[type(value)]
        listed += struct.pack("<HHIQ", kind, number, 6, value if isinstance(value, int) else len(value))
        if not isinstance(value, int):
            storage[f"__substg1.0_{number:04X}{kind:04X}"] = value.encode("utf-16-le") if kind == 0x1F else value
    for prefix, parts in (("recip", recipients), ("attach", attachments)):
        storage |= {f"__{prefix}_version1.0_#{at:08X}": outlook_storage(part, 8) for at, part in enumerate(parts)}
    return storage | {"__properties_version1.0": listed}
