"""Which representation of some texts carries most about their labels, a pretrained one included.

    pip install sentence-transformers
    python examples/text_representations.py reviews.csv

The file has the text in its first column and the label in its last. The first run downloads the
model, about 90 MB, from huggingface.co. `--model` takes another name or a folder, and
`--no-model` does without.
"""

import argparse

import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import mdlkit

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file")
    parser.add_argument("--model", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--no-model", dest="model", action="store_const", const=None)
    options = parser.parse_args()

    table = pd.read_csv(options.file)
    texts, labels = table.iloc[:, 0].fillna(""), table.iloc[:, -1]
    representations = {
        "length": texts.str.len(),
        "words": texts,  # the mixture reads prose by itself
        "tf-idf + logistic": (texts, make_pipeline(TfidfVectorizer(), LogisticRegression(C=10))),
        "20 topics": (texts, make_pipeline(TfidfVectorizer(), TruncatedSVD(20))),
    }
    if options.model:
        from sentence_transformers import SentenceTransformer

        representations["embedding"] = SentenceTransformer(options.model).encode(texts.tolist())
    print(mdlkit.rank_representations(representations, labels))
