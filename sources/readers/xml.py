"""XML parts, parsed with no entities and no network."""

from lxml import etree

from sources.document import Unreadable

Xml = etree._Element


def parse_xml(data: bytes) -> Xml:
    """Names come without namespaces: strict and transitional files use the same names in different ones."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(data, parser)
        for node in root.iter(etree.Element):
            node.tag = str(node.tag).rpartition("}")[2]
            if attributes := node.items()[:50]:
                node.attrib.clear()
                for name, text in attributes:
                    node.set(name.rpartition("}")[2], text)
    except (etree.XMLSyntaxError, ValueError) as error:
        raise Unreadable("The file is damaged: a part of it is not well-formed XML.") from error
    return root
