def root_of(parent: list[int], node: int) -> int:
    while parent[node] != node:
        parent[node] = parent[parent[node]]
        node = parent[node]
    return node


def join_groups(state: int, links: int, nodes: int) -> tuple[int, int]:
    """Joins random pairs, and starts afresh whenever two groups are left."""
    parent = list(range(nodes))
    groups = nodes
    rounds = wasted = 0
    for _ in range(links):
        state = (state * 75 + 74) % 65537
        left = root_of(parent, state % nodes)
        right = root_of(parent, state // nodes % nodes)
        if left == right:
            wasted += 1
            continue
        parent[left] = right
        groups -= 1
        if groups == 2:
            rounds += 1
            parent = list(range(nodes))
            groups = nodes
    return rounds, wasted
