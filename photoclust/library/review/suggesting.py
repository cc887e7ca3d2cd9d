"""The pairs that are most worth a person's look."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from photoclust.grouping.graph import Graph, looked_up
from photoclust.grouping.questions import LEAST_CHANCE, Doubt, Question, rank_questions
from photoclust.library.scenes.groups import SceneState
from photoclust.model import Relation, Suggestion, Suggestions
from photoclust.store import catalog, settings
from photoclust.store.database import Store


def suggestions(store: Store, limit: int | None) -> Suggestions:
    scene_state = SceneState(store)
    exposure, (ends, scores) = scene_state.exposures.of, scene_state.links
    confirmed = np.array([(v.a, v.b) for v in scene_state.verdicts if v.same], np.int64).reshape(
        -1, 2
    )
    ends, scores = np.vstack([ends, confirmed]), np.append(scores, np.ones(len(confirmed)))
    graph = Graph.of(ends, scores, scene_state.exposures.best)
    if not len(graph.edges):
        return Suggestions([], 0)

    head = {member: scene[0] for scene in scene_state.scenes for member in scene}
    heads, groups = np.unique(looked_up(graph.ids, head, graph.ids), return_inverse=True)
    different = [
        (head.get(a, a), head.get(b, b)) for _, a, b, same in scene_state.verdicts if not same
    ]
    known = np.array(different, np.int64).reshape(-1, 2)
    apart = heads.searchsorted(known[np.isin(known, heads).all(axis=1)])
    sizes = looked_up(graph.ids, scene_state.exposures.matched_counts(store), 1)
    # In a catalogue of individuals only each one's best candidates are linked, and all are asked.
    individuals = settings.applied(store).subjects == "individuals"
    questions = rank_questions(graph, sizes, groups, apart, 0 if individuals else LEAST_CHANCE)

    def pictures(question: Question) -> tuple[int, int]:
        """Of a pair of duplicate groups, the pictures that were matched."""
        first, second = graph.ids[[question.a, question.b]].tolist()
        if question.edge is None:
            return first, second
        a, b = ends[graph.links[question.edge]].tolist()
        return (a, b) if exposure(a) == first else (b, a)

    asked = {pictures(question): question for question in islice(questions, limit)}
    files = catalog.photos_of(store, {picture for pair in asked for picture in pair})

    def present() -> Iterator[Suggestion]:
        for (a, b), question in asked.items():
            if a in files and b in files:
                scenes = frozenset(heads[groups[[question.a, question.b]]].tolist())
                photos, reason = (
                    (files[a][0], files[b][0]),
                    _reason(question, len(scenes) == 1, individuals),
                )
                yield Suggestion(
                    *photos, question.chance, Relation.SCENE, question.doubt, reason, scenes
                )

    first = list(present())
    return Suggestions(first, len(questions) if limit and len(questions) > limit else len(first))


def _reason(question: Question, together: bool, individuals: bool) -> str:
    fewer, more = sorted(question.sides)
    if together:
        evidence = (
            "These never matched each other, and share a scene only through another photo."
            if question.doubt == Doubt.INFERRED
            else "These share a scene, but only a few details match."
        )
        parted = "one photo" if fewer == 1 else f"{fewer:,} photos"
        return f"{evidence} “Different” takes {parted} out of it." if more > 1 else evidence
    if individuals:
        evidence = "Their markings are among the most alike in the catalogue."
    elif question.chance >= 0.5:
        evidence = "These match well, but the photos around them do not."
    else:
        evidence = "These look alike, but too few details match to be sure."
    if fewer > 1:
        return f"{evidence} “Same” merges scenes of {more:,} and {fewer:,} photos."
    if more > 1:
        return f"{evidence} “Same” adds one photo to a scene of {more:,}."
    return f"{evidence} “Same” makes them a scene."
