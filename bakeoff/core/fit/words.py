"""A column of sentences as TF-IDF features, on the words of the training rows."""

import re
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from bakeoff.core.numeric.arrays import Floats, Sparse

FEWEST_TEXTS = 3  # that must share a word: a rarer one may be someone's name or number
COLUMNS_KEPT = 8
ADDRESS = re.compile(r"[\w.+-]{1,64}@[\w-]+\.[\w.-]+")

Sentences = NDArray[np.object_]

# Every split of a dataset has the same array of distinct texts, so it is cut into words once.
_counted: dict[int, tuple[Sentences, Any, NDArray[np.object_]]] = {}


class Vocabulary(Struct, frozen=True):
    words: list[str]  # sorted
    idf: list[float]

    def apply(self, texts: Sentences, places: Floats) -> "Sparse":
        """A row of length 1 for each place in `texts`; of length 0 where the place is NaN."""
        from scipy import sparse
        from sklearn.feature_extraction.text import TfidfTransformer

        counts, words = _word_counts(texts)
        known = {word: at for at, word in enumerate(words.tolist())}
        pairs = np.array(
            [(known[w], at) for at, w in enumerate(self.words) if w in known], np.int32
        )
        shape = (len(words), len(self.words))
        there, here = pairs.reshape(-1, 2).T
        choice = sparse.csr_array((np.ones(len(pairs)), (there, here)), shape)
        chosen: Sparse = counts[np.nan_to_num(places, nan=len(texts)).astype(np.int64)] @ choice
        if not self.words:
            return chosen
        weighing = TfidfTransformer(sublinear_tf=True)
        weighing.idf_ = np.array(self.idf)
        return sparse.csr_array(weighing.transform(chosen))


def vocabulary_of(texts: Sentences, places: Floats) -> Vocabulary:
    """Copies of a text count once."""
    from sklearn.feature_extraction.text import TfidfTransformer

    counts, words = _word_counts(texts)
    counts = counts[np.unique(places[~np.isnan(places)]).astype(np.int64)]
    shared = np.flatnonzero(np.bincount(counts.indices, minlength=len(words)) >= FEWEST_TEXTS)
    idf = TfidfTransformer().fit(counts[:, shared]).idf_.tolist() if len(shared) else []
    return Vocabulary(words[shared].tolist(), idf)


def _word_counts(texts: Sentences) -> tuple[Any, NDArray[np.object_]]:
    """A row for each text, then an empty one for a missing text; and the words."""
    if (found := _counted.get(id(texts))) is None:
        from scipy import sparse
        from sklearn.feature_extraction.text import CountVectorizer

        counter = CountVectorizer(dtype=np.float64, preprocessor=_plain)
        # It refuses texts without a single word, so it is given one more.
        counts = sparse.csr_array(counter.fit_transform([*texts, "", "word"]))[:-1]
        _counted[id(texts)] = found = (texts, counts, counter.get_feature_names_out())
        for old in list(_counted)[:-COLUMNS_KEPT]:
            _counted.pop(old, None)
    return found[1:]


def _plain(text: str) -> str:
    """In lower case, and with one word for every email address, so that no model holds any."""
    return (ADDRESS.sub(" email_address ", text) if "@" in text else text).lower()
