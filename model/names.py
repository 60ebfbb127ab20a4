"""Which pretrained models are used. Apart from their loader, so that setting it imports nothing heavy."""

from dataclasses import dataclass


@dataclass
class Names:
    """The model for each job: a name on the Hugging Face hub, or a folder."""

    embedder: str = "sentence-transformers/all-MiniLM-L6-v2"
    entailment: str = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
    reranker: str = "cross-encoder/ms-marco-MiniLM-L6-v2"
    retriever: str = "intfloat/e5-small-v2"
    wording: str = ""
    """A file of FCRG weights to use in place of the shipped ones."""


names = Names()
