def paths(arcs, node=0):
    """Every path of a graph, as a list of its arcs."""
    if node == arcs["head"].max():
        yield []
    for arc in arcs[arcs["tail"] == node]:
        yield from ([arc, *rest] for rest in paths(arcs, arc["head"]))


def order_of(path):
    return tuple(int(arc["position"]) for arc in path)
