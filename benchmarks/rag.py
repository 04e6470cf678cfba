"""Hybrid RAG on LlamaIndex, with Trail's embedding model and Trail's reading of each file."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import faiss
import Stemmer
from django.conf import settings
from llama_index.core import Document, StorageContext, VectorStoreIndex
from llama_index.core.embeddings import BaseEmbedding
from llama_index.core.llms import MockLLM
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.retrievers import BaseRetriever, QueryFusionRetriever
from llama_index.core.retrievers.fusion_retriever import FUSION_MODES
from llama_index.core.schema import BaseNode, NodeWithScore, QueryBundle, TextNode
from llama_index.retrievers.bm25 import BM25Retriever
from llama_index.vector_stores.faiss import FaissVectorStore
from question_sets import HAN, QuestionSet, item, words_needed, words_of

from sources.chunking import lay_out
from sources.language.embeddings import DIMENSIONS, embedder
from sources.language.english.words import STOP_WORDS
from sources.language.other_languages import FUNCTION_WORDS
from sources.language.sentences import split_sentences
from sources.readers import read
from sources.titles import title_of

CHUNK_TOKENS = (64, 128)  # small, since a budget of 300 words holds only one larger chunk
FUSIONS = [
    (FUSION_MODES.RECIPROCAL_RANK, 0.5),
    *((FUSION_MODES.RELATIVE_SCORE, words) for words in (0.3, 0.5, 0.7, 0.95)),  # with BM25's share of the score
]
FETCH = 150

logging.getLogger("bm25s").setLevel(logging.WARNING)  # it turns its own debugging on


class SameModel(BaseEmbedding):
    def _get_text_embeddings(self, texts: list[str]) -> list[list[float]]:
        return embedder(settings.EMBEDDING_MODEL).embed(texts)

    def _get_text_embedding(self, text: str) -> list[float]:
        return self._get_text_embeddings([text])[0]

    def _get_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)

    async def _aget_query_embedding(self, query: str) -> list[float]:
        return self._get_text_embedding(query)


class Fetched(BaseRetriever):
    """One retriever's results, so that each way of fusing them does not fetch them again."""

    def __init__(self, found: list[NodeWithScore]) -> None:
        super().__init__()
        self.found = found

    def _retrieve(self, query_bundle: QueryBundle) -> list[NodeWithScore]:
        return [found.model_copy() for found in self.found]


def runs(questions: QuestionSet) -> Iterator[tuple[str, list[float]]]:
    """For each setting, its kind ("chunks" or "sentences") and the words that each question needed."""
    documents = [_document(entry["name"], entry["text"]) for entry in questions.documents]
    sentences = [
        TextNode(text=block[start:end], metadata=document.metadata, excluded_embed_metadata_keys=["source"])
        for document in documents
        for block in document.text.split("\n\n")[1:]
        for start, end in split_sentences(block)
    ]
    yield from (("sentences", needed) for needed in Hybrid(sentences).words_needed(questions))
    for tokens in CHUNK_TOKENS:
        yield from (("chunks", needed) for needed in Hybrid(chunks_of(questions, tokens)).words_needed(questions))


def sentences_in(text: str) -> list[str]:
    """By Trail's rules. Joined, they are the text again."""
    starts = [0, *(start for start, _ in split_sentences(text) if start)]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def chunks_of(questions: QuestionSet, tokens: int, split: Callable[[str], list[str]] | None = None) -> list[TextNode]:
    """Unless `split` is given, NLTK finds the sentences of a long paragraph."""
    # The title comes free: it takes no room in a chunk, and none of the budget.
    splitter = SentenceSplitter(
        chunk_size=tokens, chunk_overlap=0, paragraph_separator="\n\n", chunking_tokenizer_fn=split
    )
    return [
        TextNode(text=text, metadata=document.metadata, excluded_embed_metadata_keys=["source"])
        for document in (_document(entry["name"], entry["text"]) for entry in questions.documents)
        for text in splitter.split_text(document.text)
    ]


def _document(name: str, text: str) -> Document:
    document = read(name, text.encode())
    return Document(text=lay_out(document).text, metadata={"title": title_of(document, name), "source": name})


class Hybrid:
    def __init__(self, nodes: list[Any]) -> None:
        store = StorageContext.from_defaults(vector_store=FaissVectorStore(faiss.IndexFlatIP(DIMENSIONS)))
        self.fetch = min(FETCH, len(nodes))
        index = VectorStoreIndex(nodes, storage_context=store, embed_model=SameModel(embed_batch_size=1024))
        self.retrievers = (
            BM25Retriever(nodes, similarity_top_k=self.fetch, **_language(nodes)),
            index.as_retriever(similarity_top_k=self.fetch),
        )

    def rankings(self, question: str, fusions: Iterable[tuple[Any, float]] = FUSIONS) -> Iterator[list[NodeWithScore]]:
        fetched: list[BaseRetriever] = [Fetched(retriever.retrieve(question)) for retriever in self.retrievers]
        for mode, words in fusions:
            fusion = QueryFusionRetriever(
                fetched,
                MockLLM(),
                mode=mode,
                retriever_weights=[words, 1 - words],
                similarity_top_k=self.fetch,
                num_queries=1,
                use_async=False,
            )
            yield fusion.retrieve(question)

    def words_needed(self, questions: QuestionSet) -> list[list[float]]:
        """For each way of fusing, the words that each question needed."""
        needed: list[list[float]] = [[] for _ in FUSIONS]
        for question in questions.answerable:
            for results, ranked in zip(needed, self.rankings(question["question"]), strict=True):
                items = (item(found.text, [(found.metadata["source"], found.text)]) for found in ranked)
                results.append(words_needed(items, question["evidence"]))
        return needed


def _language(nodes: list[BaseNode]) -> dict[str, Any]:
    """BM25's settings for the language of the text: its stemmer and stop words, or pairs of Chinese characters."""
    words = words_of(" ".join(node.get_content() for node in nodes[:200]))
    if 2 * len(re.findall(f"[{HAN}]", "".join(words))) > len(words):
        return {"token_pattern": rf"(?=([{HAN}]{{2}}|(?<![a-z\d])[a-z\d]+))", "skip_stemming": True}
    listed = {"en": STOP_WORDS, **FUNCTION_WORDS}
    language = max(listed, key=lambda code: sum(word in listed[code] for word in words))
    return {"language": language, "stemmer": Stemmer.Stemmer(language)}
