import pytest

from connectors.readers import read_document
from shoeleather.records import Source
from shoeleather.store.files import sha256
from shoeleather.store.index import Index
from tasks.answer.library import Library


@pytest.fixture(scope="session")
def library_of(embeddings, reranker, reader):
    def build(*documents):
        index = Index()
        for content in documents:
            data = content.encode() if isinstance(content, str) else content
            document, digest = read_document(data, "file"), sha256(data)
            fields = {"sha256": digest, "text_sha256": digest, "extractor": "", "origin": "local", "url": ""}
            index.add(Source(**fields, title=document.card.title, extension="txt"), document)
        return Library(index, embeddings, reranker=reranker, reader=reader)

    return build
