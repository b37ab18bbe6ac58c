"""The articles and case law that a text cites, against those that each subject rests on."""

import numpy as np

from classifier.evidence.arrays import Stored, row_of_cells, sparse, with_values
from classifier.evidence.batch import Batch
from classifier.evidence.profiles import Profiles
from classifier.evidence.reading import citation_keys
from classifier.evidence.source import Signal, View
from classifier.evidence.wording import WHOLE
from classifier.legal.citations import citations, table_keys

_TABLE_WEIGHT = 0.5
_STOCK_WEIGHT = 0.25
_STOCK = (
    "arts. 186, 187, 927 e 944 do CC; arts. 1, 5 e 7 da CF; arts. 85, 98, 300, 319 e 373 do CPC; "
    "arts. 790, 791-A, 818 e 840 da CLT; Súmulas 219, 368 e 463 do TST"
)
"""Cited by petitions on almost any subject."""


class Provisions:
    def __init__(self, stored: Stored) -> None:
        self._keys, self._subjects = stored["provisions"], stored["provision_subjects"]

    @staticmethod
    def index(profiles: Profiles) -> Stored:
        columns = profiles.columns
        weights: dict[tuple[str, int], float] = {}
        for column, (code, entry) in enumerate(zip(columns.codes, profiles.entries, strict=True)):
            subject = columns.taxonomy[code]
            if subject.norm:
                weights |= {(key, column): _TABLE_WEIGHT for key in table_keys(subject.norm, subject.article)}
            for article in entry.articles if entry else ():
                weights |= {(citation.key, column): 1 for citation in citations(article)}
        keys, rows = np.unique(citation_keys(key for key, _ in weights), return_inverse=True)
        owners = np.array([column for _, column in weights])
        table = sparse(np.array(list(weights.values())), rows, owners, (len(keys), len(columns)))
        stock = np.isin(keys, citation_keys(citation.key for citation in citations(_STOCK)))
        worth = (np.where(stock, _STOCK_WEIGHT, 1) / np.sqrt(np.diff(table.indptr)))[row_of_cells(table)]
        return {"provisions": keys, "provision_subjects": with_values(table, table.data * worth)}

    def signals(self, batch: Batch) -> dict[str, Signal]:
        view = View(batch, WHOLE, np.log1p(batch.counts(WHOLE)), batch.find(self._keys))
        return {"citations": view.match(self._subjects).relative(0.5)}
