"""Lists a stage's variants, and selects one on every prim that offers it."""

from pxr import Usd

from .. import Refusal


def select_variant(stage: Usd.Stage, wanted: str | None) -> list[str]:
    """A variant is listed as SET=NAME if there are several sets. It is found so, by its name or by its number."""
    sets = [prim.GetVariantSet(name) for prim in stage.Traverse() for name in prim.GetVariantSets().GetNames()]
    offers = [(each.GetName(), name, each.GetPrim().GetPath()) for each in sets for name in each.GetVariantNames()]
    pairs = list(dict.fromkeys(offer[:2] for offer in offers))
    has_several = len({group for group, _ in pairs}) > 1
    labels = [f"{group}={name}" if has_several else name for group, name in pairs]
    if wanted is None or not pairs:
        return labels
    chosen = [pair for pair in pairs if wanted.lower() in (pair[1].lower(), "=".join(pair).lower())]
    chosen = [pair for pair in chosen if wanted in (pair[1], "=".join(pair))] or chosen
    chosen = chosen or [pair for number, pair in enumerate(pairs, 1) if wanted == str(number)]
    if not chosen:
        raise Refusal(f"it has no variant '{wanted}'; its variants are {', '.join(labels)}")
    stage.SetEditTarget(stage.GetSessionLayer())
    for group, name, path in offers:
        if (group, name) in chosen and (prim := stage.GetPrimAtPath(path)) and not prim.IsInstanceProxy():
            prim.GetVariantSet(group).SetVariantSelection(name)
    return labels
