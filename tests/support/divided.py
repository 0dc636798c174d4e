"""Settings under model_parallel."""


def parallel(stages=None, micro=None, schedule=None, tp=None, split=None, placement=None):
    return {
        "pipeline_config": {"num_stages": stages, "num_micro_batches": micro, "schedule": schedule},
        "tensor_parallel_config": {"tp_size": tp, "split_dim": split},
        "layer_placement": placement,
    }


def divided(settings, **layout):
    return {**settings, "model_parallel": parallel(**layout)}
