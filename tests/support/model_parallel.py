"""Builds the `model_parallel` section of a run file."""


def model_parallel_section(stages=None, micro_batches=None, schedule=None, tp=None, split=None, placement=None):
    return {
        "pipeline_config": {"num_stages": stages, "num_micro_batches": micro_batches, "schedule": schedule},
        "tensor_parallel_config": {"tp_size": tp, "split_dim": split},
        "layer_placement": placement,
    }


def with_model_parallel(settings, **layout):
    """Returns a copy of `settings` with that section added."""
    return {**settings, "model_parallel": model_parallel_section(**layout)}
