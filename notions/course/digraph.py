"""Walks over a directed graph. The phone has no graph library, and graphlib refuses cycles."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def depth_first(edges: Mapping[Node, Sequence[Node]]) -> list[Node]:
    """Each node after all that it leads to, cycles aside, and otherwise in the order of `edges`."""
    seen: set[Node] = set()
    return [node for start in edges for node in _below(start, edges, seen)]


def strong_components(edges: Mapping[Node, Sequence[Node]]) -> Iterator[set[Node]]:
    """Kosaraju's algorithm."""
    backwards: dict[Node, list[Node]] = {node: [] for node in edges}
    for node, targets in edges.items():
        for target in targets:
            backwards[target].append(node)
    seen: set[Node] = set()
    return (set(_below(start, backwards, seen)) for start in reversed(depth_first(edges)) if start not in seen)


def _below(start: Node, edges: Mapping[Node, Sequence[Node]], seen: set[Node]) -> Iterator[Node]:
    """Depth-first search without recursion, since a chain may be a whole course long."""
    stack = [] if start in seen else [(start, iter(edges[start]))]
    seen.add(start)
    while stack:
        for target in stack[-1][1]:
            if target not in seen:
                seen.add(target)
                stack.append((target, iter(edges[target])))
                break
        else:
            yield stack.pop()[0]
