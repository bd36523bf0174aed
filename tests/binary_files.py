"""Writes the smallest files that hold a text in Microsoft's binary formats: DOC, MSG and PST."""

import struct
import zlib

END, FREE = 0xFFFFFFFE, 0xFFFFFFFF


def padded(data, size):
    return data + bytes(-len(data) % size)


class Sectors:
    """Chains of sectors, with the table that links them."""

    def __init__(self, size):
        self.size, self.data, self.links = size, b"", []

    def add(self, data):
        first, count = len(self.links), -(-len(data) // self.size)
        self.data += padded(data, self.size)
        self.links += [*range(first + 1, first + count), END][:count]
        return first if count else END

    def table(self):
        return struct.pack(f"<{len(self.links)}I", *self.links) + b"\xff" * (-len(self.links) % 128 * 4)


def compound(streams):
    """A dict among the values is a storage. The whole may have 60 KB."""
    large, small, entries = Sectors(512), Sectors(64), [None]

    def entry(name, kind, sibling, child, start, size):
        name = name.encode("utf-16-le") + b"\0\0"
        return struct.pack("<64sHBB3I36xIQ", name, len(name), kind, 1, FREE, sibling, child, start, size)

    def add(storage):
        sibling = FREE
        for name in sorted(storage, key=lambda name: (len(name), name.upper()), reverse=True):
            if isinstance(content := storage[name], dict):
                added = entry(name, 1, sibling, add(content), 0, 0)
            else:
                added = entry(
                    name, 2, sibling, FREE, (small if len(content) < 4096 else large).add(content), len(content)
                )
            entries.append(added)
            sibling = len(entries) - 1
        return sibling

    large.add(bytes(512))  # the table's own sector
    large.links[0] = 0xFFFFFFFD
    top = add(streams)
    directory = large.add(bytes(128 * len(entries)))
    small_table = large.add(small.table())
    entries[0] = entry("Root Entry", 5, FREE, top, large.add(small.data), len(small.data))
    body = bytearray(large.data)
    body[:512] = large.table()
    body[512 * directory : 512 * directory + 128 * len(entries)] = b"".join(entries)
    counts = (1, directory, 0, 4096, small_table, len(small.table()) // 512, END, 0, 0)
    header = struct.pack("<8s16x5H10x9I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(512, b"\xff") + bytes(body)


def old_word(text, flags=0x0200):
    """A Word 97 file: its header, its text in one piece, and the table that points to the piece."""
    header = bytearray(2048)
    piece_table = struct.pack("<BI2IHIH", 2, 16, 0, len(text), 0, len(header), 0)
    fields = {0: 0xA5EC, 2: 0xC1, 10: flags, 32: 14, 62: 22, 76: len(text), 152: 93, 422: len(piece_table)}
    for offset, value in fields.items():
        struct.pack_into("<H", header, offset, value)
    return compound({"WordDocument": bytes(header) + text.encode("utf-16-le"), "1Table": piece_table})


def typed(value):
    """Gives a property's type and bytes. A pair has them already."""
    if isinstance(value, str):
        return 0x1F, value.encode("utf-16-le")
    if isinstance(value, int):
        return (0x03, struct.pack("<I", value)) if value < 2**32 else (0x40, struct.pack("<Q", value))
    return (0x102, value) if isinstance(value, bytes) else value


def msg_storage(properties, recipients=(), attachments=(), header_bytes=32):
    storage, table = {}, bytes(header_bytes)
    for tag, value in properties.items():
        kind, data = (0x0D, value) if isinstance(value, dict) else typed(value)
        if kind in (0x03, 0x40):
            table += struct.pack("<HHI8s", kind, tag, 6, data)
        else:
            storage[f"__substg1.0_{tag:04X}{kind:04X}"] = data
    for prefix, parts in (("recip", recipients), ("attach", attachments)):
        for number, part in enumerate(parts):
            storage[f"__{prefix}_version1.0_#{number:08X}"] = msg_storage(part, header_bytes=8)
    return storage | {"__properties_version1.0": table}


def pst(folder, messages):
    """A Unicode PST file with one folder, which holds a few messages."""

    def checksum(data):
        return zlib.crc32(data, FREE) ^ FREE

    def heap(client, *items):
        """The first item is the root. The nth is referred to as 32 * n."""
        ends = [12 + sum(map(len, items[:count])) for count in range(len(items) + 1)]
        content = padded(b"".join(items), 2)
        header = struct.pack("<HBBII", 12 + len(content), 0xEC, client, 32, 0)
        return header + content + struct.pack(f"<HH{len(ends)}H", len(items), 0, *ends)

    def properties(values):
        records, items = b"", []
        for tag, (kind, data) in sorted((tag, typed(value)) for tag, value in values.items()):
            items.append(data)
            records += struct.pack("<HH4s", tag, kind, data if kind == 3 else struct.pack("<I", 32 * (len(items) + 2)))
        return heap(0xBC, struct.pack("<4BI", 0xB5, 2, 6, 0, 64), records, *items)

    def table(nodes):
        info = struct.pack("<BB4H3IHHHBB", 0x7C, 1, 4, 4, 4, 5, 64, 128, 0, 3, 0x67F2, 0, 4, 0)
        index = b"".join(struct.pack("<II", node, row) for row, node in enumerate(nodes))
        rows = b"".join(struct.pack("<IB", node, 0x80) for node in nodes)
        return heap(0x7C, info, struct.pack("<4BI", 0xB5, 4, 4, 0, 96), index, rows)

    def page(kind, entries, identifier):
        content = b"".join(entries).ljust(488, b"\0") + struct.pack(
            "<4B4x", len(entries), 488 // len(entries[0]), len(entries[0]), 0
        )
        return content + struct.pack("<BBHIQ", kind, kind, 0, checksum(content), identifier)

    root, inner, mails = 0x122, 0x8022, [0x200024 + 32 * number for number in range(len(messages))]
    nodes = [(root, root, properties({0x3001: "Root"})), (root + 11, 0, table([inner]))]
    nodes += [(inner, root, properties({0x3001: folder})), (inner + 12, 0, table(mails))]
    nodes += [(node, inner, properties(message)) for node, message in zip(mails, messages, strict=True)]
    blocks, node_entries, block_entries = b"", [], []
    for number, (node, parent, data) in enumerate(nodes, 1):
        node_entries.append(struct.pack("<3QI4x", node, 4 * number, 0, parent))
        block_entries.append(struct.pack("<QQHH4x", 4 * number, 2048 + len(blocks), len(data), 2))
        blocks += padded(data + bytes(16), 64)[:-16] + struct.pack("<HHIQ", len(data), 0, checksum(data), 4 * number)
    header = bytearray(1024)
    struct.pack_into("<4s4x2sHHBB", header, 0, b"!BDN", b"SM", 23, 19, 1, 1)
    struct.pack_into("<Q24x4Q", header, 184, 2048 + len(blocks), 100, 1024, 104, 1536)
    header[512] = 0x80
    struct.pack_into("<I", header, 4, checksum(header[8:479]))
    struct.pack_into("<I", header, 524, checksum(header[8:524]))
    return bytes(header) + page(0x81, node_entries, 100) + page(0x80, block_entries, 104) + blocks
