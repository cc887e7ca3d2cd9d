"""Clusters: pictures that any chain of findings connects, so that no group reaches beyond one.

Each has a signature of all that its groups are drawn from. Only those with a new one are regrouped.
"""

from collections import defaultdict
from typing import NamedTuple

from photoclust.library.duplicates.families import Families
from photoclust.library.duplicates.precedence import Precedence, inputs_hash, precedence_of
from photoclust.partition import Partition
from photoclust.store import grouped
from photoclust.store.database import Store


class Clusters(NamedTuple):
    signatures: dict[int, int]  # by picture; a cluster's pictures share theirs
    precedence: Precedence


def find_clusters(store: Store, families: Families) -> Clusters:
    relations = [(picture, *copy) for picture, copy in families.copies.items()]
    relations += grouped.relations(store)
    partition = Partition(relation[:2] for relation in relations)
    pictures = families.pictures().union(*zip(*(r[:2] for r in relations), strict=True))
    roots = {picture: partition.root(picture) for picture in pictures}
    files = grouped.file_states(store, sorted(pictures))
    precedence = precedence_of(store, files, families.copies, families.choices.swaps)

    inputs: dict[int, list[object]] = defaultdict(list)
    different = sorted(families.choices.different)
    for row in *relations, *grouped.remarks(store), *different:
        if (root := roots.get(row[0])) is not None and root == roots.get(row[1]):
            inputs[root].append(row)
    for file in files:
        choices = families.choices_on(file.id, file.path)
        inputs[roots[file.picture]].append((*file, precedence.places.get(file.id), choices))
    hashes = {root: inputs_hash(own) for root, own in inputs.items()}
    return Clusters({p: hashes[root] for p, root in roots.items() if root in hashes}, precedence)
