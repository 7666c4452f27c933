"""Pick up a learned object by name. With `--set object=` it takes any thing, known or not."""

from executive import Pick


def create_root(
    object: str = "mallet_oiled", strategy: str = "default", epsilon: float | None = None
) -> Pick:
    return Pick(object=object, strategy=strategy, epsilon=epsilon)
