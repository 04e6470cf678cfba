from tests.sources.readers.helpers import cited, headings, items, outline, parse, rows, skips, texts

MANUAL = """\
:Effective: 2025-03-04

Leave
=====

Staff have |days| days of *paid*
leave, as :ref:`the contract <contract>` and `the law <https://example.org/>`_ say.

.. |days| replace:: 25

Steps
-----

3. Ask.
4. Wait.

.. warning:: Unused days lapse.

.. versionchanged:: 2.0
   Days carry over.

.. list-table::
   :header-rows: 1

   * - Grade
     - Days
   * - A
     - 30

.. code-block:: sh
   :linenos:

   leave --request
"""


def test_a_sphinx_page_is_read_without_its_markup():
    document = parse("a.rst", MANUAL)
    assert document.front_matter == (("effective", "2025-03-04"),)
    assert headings(document) == [(1, "Leave"), (2, "Steps")]
    assert texts(document)[2] == "Staff have 25 days of paid leave, as the contract and the law say."
    assert document.blocks[2].links == (("the law", "https://example.org/"),)
    assert items(document) == [(1, 3, "Ask."), (1, 4, "Wait.")]
    assert texts(document)[6:8] == ["Unused days lapse.", "Changed in version 2.0 Days carry over."]
    assert rows(document) == [(("Grade", "Days"), ("A", "30"))]
    assert outline(document)[-1] == ("code", "leave --request")
    assert [cited(document, words) for words in ("Leave", "contract", "lapse")] == ["line 3", "line 7", "line 17"]


def test_no_directive_reads_a_file_or_passes_raw_text(tmp_path):
    (other := tmp_path / "other.txt").write_text("Elsewhere")
    directives = [f"include:: {other}", f"csv-table::\n   :file: {other}", "raw:: html\n\n   <b>Raw</b>"]
    document = parse("a.rst", "Text.\n\n" + "".join(f".. {directive}\n\n" for directive in directives))
    assert texts(document) == ["Text."]
    assert len(skips(document)) == 3
    assert "Elsewhere" not in str(document)
