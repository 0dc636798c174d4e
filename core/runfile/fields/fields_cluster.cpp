// The field table's rows for the Model parallel and Devices tabs: which ranks there are, and what each holds.

#include "core/runfile/fields/field_table.h"
#include "core/training/parallel/execution_plan.h"

namespace paceline {

void FieldTable::addModelParallel() {
    beginSection(QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Pipeline"), engineWorkloads_);
    add("model_parallel.pipeline_config.num_stages", Integer, Warm, QT_TR_NOOP("Stages"),
        QT_TR_NOOP("The number of pipeline stages. Each is a range of consecutive layers on its own device"))
        .atLeast(1)
        .atMost(maxGraphNodes);
    add("model_parallel.pipeline_config.schedule", Choice, Warm, QT_TR_NOOP("Pipeline schedule"),
        QT_TR_NOOP("The order of forward and backward passes. 1f1b holds fewer activations than gpipe. interleaved "
                   "gives each device several stages, and idles less"))
        .withWords({"1f1b", "gpipe", "interleaved"})
        .defaultsTo("1f1b");
    add("model_parallel.pipeline_config.num_micro_batches", Integer, Warm, QT_TR_NOOP("Micro-batches"),
        QT_TR_NOOP(
            "How many micro-batches a replica's batch is split into; by default four for each device of the pipeline"))
        .atLeast(1)
        .atMost(maxMicroBatches);
    add("model_parallel.pipeline_config.micro_batch_size", Integer, Warm, QT_TR_NOOP("Micro-batch size"),
        QT_TR_NOOP("The largest size of a micro-batch. Give this or the number of micro-batches"))
        .atLeast(1)
        .inUnit(QT_TR_NOOP("samples"));

    beginSection(QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Tensor parallelism"), engineWorkloads_);
    add("model_parallel.tensor_parallel_config.tp_size", Integer, Warm, QT_TR_NOOP("Ranks per layer"),
        QT_TR_NOOP("The tensor-parallel size: how many ranks share each linear layer and transformer block of a "
                   "built-in model"))
        .atLeast(1)
        .atMost(4096);
    add("model_parallel.tensor_parallel_config.split_dim", Choice, Warm, QT_TR_NOOP("Split"),
        QT_TR_NOOP("Splits linear layers by output features (column) or by input features (row). auto pairs a column "
                   "split with a row split"))
        .withWords({"auto", "column", "row"})
        .withAlias("1", "column")
        .withAlias("0", "row")
        .defaultsTo("auto");

    beginAdvancedSection(QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Placement by hand"), engineWorkloads_);
    add("model_parallel.pipeline_config.stage_devices", Texts, Warm, QT_TR_NOOP("Stage devices"),
        QT_TR_NOOP("The device of each stage, as host/device or a rank's number; by default the stages follow the "
                   "order of the ranks"));
    add("model_parallel.tensor_parallel_config.devices", Texts, Warm, QT_TR_NOOP("Tensor-parallel devices"),
        QT_TR_NOOP(
            "The device of each tensor-parallel rank, as host/device or a rank's number, listed stage after stage"));
    add("model_parallel.layer_placement", Mapping, Warm, QT_TR_NOOP("Placement"),
        QT_TR_NOOP("Maps a layer's number or name to its place: auto, {stage: N}, {device: D} or {split: [D, ...]}"))
        .withWords({"auto"});
}

void FieldTable::addHosts() {
    beginSection(QT_TR_NOOP("Devices"), QT_TR_NOOP("Hosts"));
    add("cluster.hosts", Hosts, Warm, QT_TR_NOOP("Hosts"),
        QT_TR_NOOP("The machines that the ranks run on; by default this machine alone"));
    add("cluster.hosts[].name", Text, Warm, QT_TR_NOOP("Name"),
        QT_TR_NOOP("The name that is shown beside the host's ranks"));
    add("cluster.hosts[].ssh", Text, Warm, QT_TR_NOOP("SSH"),
        QT_TR_NOOP("An SSH alias or user@host:port. Leave it out for this machine"));
    add("cluster.hosts[].devices", Texts, Warm, QT_TR_NOOP("Devices"),
        QT_TR_NOOP("Each entry starts one rank: cuda:N, cpu, or cpu:0-3 to pin it to cores. auto takes every free GPU, "
                   "or else one CPU rank"))
        .withWords({"auto"})
        .withItemCount(1, 1024)
        .defaultsTo("auto");
    add("cluster.hosts[].python", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("An interpreter with PyTorch 2.8 or newer"));

    beginAdvancedSection(QT_TR_NOOP("Devices"), QT_TR_NOOP("Hosts"));
    add("cluster.hosts[].max_batch_size", Integer, Warm, QT_TR_NOOP("Largest batch"),
        QT_TR_NOOP("The most samples that a rank of this host computes at once. A larger batch is split, and its "
                   "gradients are accumulated"))
        .onlyFor(engineWorkloads_)
        .atLeast(1)
        .inUnit(QT_TR_NOOP("samples"));
    add("cluster.hosts[].workdir", HostPath, Warm, QT_TR_NOOP("Paceline's folder"),
        QT_TR_NOOP("Where Paceline keeps its files on the host; by default ~/.local/share/paceline"));
    add("cluster.hosts[].data_root", HostPath, Warm, QT_TR_NOOP("Data folder"),
        QT_TR_NOOP("Where the host already has the data set, so that it isn't copied"));
    add("cluster.hosts[].address", Text, Warm, QT_TR_NOOP("Address"),
        QT_TR_NOOP("The IP address for training traffic; by default the one that SSH uses"));
    add("cluster.hosts[].env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra environment variables for this host's ranks, such as NCCL_DEBUG"));

    beginSection(QT_TR_NOOP("Devices"), QT_TR_NOOP("All hosts"));
    add("workload.runtime.python_executable", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("The interpreter for hosts that name none; by default that of Paceline's own environment"));
    add("workload.runtime.env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra variables for all ranks. ~ and $NAME are expanded on each host"));
    add("workload.runtime.forward_env", Texts, Warm, QT_TR_NOOP("Forwarded variables"),
        QT_TR_NOOP("Names, such as HF_TOKEN or WANDB_*, whose values all ranks get from your shell. The values are "
                   "never stored"));
    add("cluster.ssh_config", Path, Warm, QT_TR_NOOP("SSH configuration"),
        QT_TR_NOOP("An SSH configuration file to use in place of ~/.ssh/config"));
    add("cluster.network", Choice, Warm, QT_TR_NOOP("Network"),
        QT_TR_NOOP("private encrypts the traffic between hosts, and finds a route through any firewall. trusted "
                   "connects the ranks directly and without encryption, for a VPN or InfiniBand"))
        .withWords({"private", "trusted"})
        .defaultsTo("private");
}

void FieldTable::addFailureHandling() {
    beginAdvancedSection(QT_TR_NOOP("Devices"), QT_TR_NOOP("When something fails"), engineWorkloads_);
    add("cluster.max_restarts", Integer, Warm, QT_TR_NOOP("Restarts"),
        QT_TR_NOOP("How many times a failed run is launched again, and how many times an hour a lost rank is "
                   "restarted. By default 3, or 0 for a script"))
        .atLeast(0)
        .onlyFor(allWorkloads_);
    add("cluster.min_ranks", Integer, Warm, QT_TR_NOOP("Fewest ranks"),
        QT_TR_NOOP("If fewer ranks than this remain, the run saves a checkpoint and is launched again"))
        .atLeast(1)
        .defaultsTo(1);
    add("cluster.dead_after", Number, Warm, QT_TR_NOOP("Heartbeat timeout"),
        QT_TR_NOOP("A rank that sends no heartbeat for this long is dropped from the run"))
        .atLeast(1)
        .defaultsTo(30)
        .inUnit(QT_TR_NOOP("seconds"));
    add("cluster.hang_after", Number, Warm, QT_TR_NOOP("Hang timeout"),
        QT_TR_NOOP("A rank that makes no progress for this long is dropped from the run"))
        .atLeast(1)
        .defaultsTo(300)
        .inUnit(QT_TR_NOOP("seconds"));
    add("cluster.alone_after", Number, Warm, QT_TR_NOOP("Isolation timeout"),
        QT_TR_NOOP("A rank that can reach neither the other ranks nor the supervisor for this long saves a checkpoint "
                   "and ends"))
        .atLeast(1)
        .defaultsTo(600)
        .inUnit(QT_TR_NOOP("seconds"));
}

} // namespace paceline
