#include "core/runfile/fields/field_table.h"
#include "core/training/parallel/execution_plan.h"

namespace paceline {

void FieldTable::addModelParallel() {
    section_ = {QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Pipeline")};
    add("model_parallel.pipeline_config.num_stages", Integer, Warm, QT_TR_NOOP("Stages"),
        QT_TR_NOOP("Contiguous parts of the model, each on its own device"))
        .from(1)
        .to(mostGraphNodes);
    add("model_parallel.pipeline_config.schedule", Choice, Warm, QT_TR_NOOP("Pipeline schedule"),
        QT_TR_NOOP(
            "1f1b holds fewer activations than gpipe. interleaved gives each device several stages, and idles less"))
        .of({"1f1b", "gpipe", "interleaved"})
        .byDefault("1f1b");
    add("model_parallel.pipeline_config.num_micro_batches", Integer, Warm, QT_TR_NOOP("Micro-batches"),
        QT_TR_NOOP("Parts of a replica's batch; by default four for each device of the pipeline"))
        .from(1)
        .to(mostMicroBatches);
    add("model_parallel.pipeline_config.micro_batch_size", Integer, Warm, QT_TR_NOOP("Micro-batch"),
        QT_TR_NOOP("Their largest size, in place of their number"))
        .from(1)
        .in(QT_TR_NOOP("samples"));

    section_ = {QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Split layers")};
    add("model_parallel.tensor_parallel_config.tp_size", Integer, Warm, QT_TR_NOOP("Ranks per layer"),
        QT_TR_NOOP("They share each linear layer and transformer block of a built-in model"))
        .from(1)
        .to(4096);
    add("model_parallel.tensor_parallel_config.split_dim", Choice, Warm, QT_TR_NOOP("Split"),
        QT_TR_NOOP("Linear layers by output features (column) or input features (row). auto pairs the two"))
        .of({"auto", "column", "row"})
        .spelt("1", "column")
        .spelt("0", "row")
        .byDefault("auto");

    section_ = {QT_TR_NOOP("Model parallel"), QT_TR_NOOP("Placement by hand"), true};
    add("model_parallel.pipeline_config.stage_devices", Texts, Warm, QT_TR_NOOP("Stage devices"),
        QT_TR_NOOP("host/device, or a rank, for each stage; by default in rank order"));
    add("model_parallel.tensor_parallel_config.devices", Texts, Warm, QT_TR_NOOP("Their devices"),
        QT_TR_NOOP("host/device, or a rank, for each of them; stage after stage"));
    add("model_parallel.layer_placement", Mapping, Warm, QT_TR_NOOP("Placement"),
        QT_TR_NOOP("By a layer's number or name: auto, {stage: N}, {device: D} or {split: [D, ...]}"))
        .of({"auto"});
}

void FieldTable::addDevices() {
    kinds_ = {};
    section_ = {QT_TR_NOOP("Devices"), QT_TR_NOOP("Hosts")};
    add("cluster.hosts", Hosts, Warm, QT_TR_NOOP("Hosts"), QT_TR_NOOP("By default this machine alone"));
    add("cluster.hosts[].name", Text, Warm, QT_TR_NOOP("Name"), QT_TR_NOOP("Shown beside its ranks"));
    add("cluster.hosts[].ssh", Text, Warm, QT_TR_NOOP("SSH"),
        QT_TR_NOOP("An alias or user@host:port; without it, this machine"));
    add("cluster.hosts[].devices", Texts, Warm, QT_TR_NOOP("Devices"),
        QT_TR_NOOP("A rank each: cuda:N, cpu, or cpu:0-3 to pin. auto is every free GPU, else one CPU rank"))
        .of({"auto"})
        .items(1, 1024)
        .byDefault("auto");
    add("cluster.hosts[].python", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("An interpreter with PyTorch 2.8 or newer"));
    section_.advanced = true;
    add("cluster.hosts[].max_batch_size", Integer, Warm, QT_TR_NOOP("Largest batch"),
        QT_TR_NOOP("The most that one of its ranks holds at once"))
        .forOnly({Model, Python})
        .from(1)
        .in(QT_TR_NOOP("samples"));
    add("cluster.hosts[].workdir", HostPath, Warm, QT_TR_NOOP("Working folder"),
        QT_TR_NOOP("Paceline's folder there; by default ~/.local/share/paceline"));
    add("cluster.hosts[].data_root", HostPath, Warm, QT_TR_NOOP("Data folder"),
        QT_TR_NOOP("Data that is already there"));
    add("cluster.hosts[].address", Text, Warm, QT_TR_NOOP("Address"),
        QT_TR_NOOP("The IP address for training traffic; by default the one that SSH uses"));
    add("cluster.hosts[].env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra variables for its ranks, such as NCCL_DEBUG"));

    section_ = {QT_TR_NOOP("Devices"), QT_TR_NOOP("All hosts")};
    add("workload.runtime.python_executable", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("For hosts that name none; by default Paceline's own environment"));
    add("workload.runtime.env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra variables for all ranks. ~ and $NAME are expanded on each host"));
    add("workload.runtime.forward_env", Texts, Warm, QT_TR_NOOP("Forwarded variables"),
        QT_TR_NOOP("Names, such as HF_TOKEN or WANDB_*, whose values all ranks get from your shell. The values are "
                   "never stored"));
    add("cluster.ssh_config", Path, Warm, QT_TR_NOOP("SSH configuration"),
        QT_TR_NOOP("A file to use in place of your own"));

    section_ = {QT_TR_NOOP("Devices"), QT_TR_NOOP("When something fails"), true};
    add("cluster.max_restarts", Integer, Warm, QT_TR_NOOP("Restarts"),
        QT_TR_NOOP(
            "How often the run is launched again; and a lost rank, within an hour. By default 3, or 0 for a script"))
        .from(0);
    kinds_ = {Model, Python};
    add("cluster.min_ranks", Integer, Warm, QT_TR_NOOP("Fewest ranks"),
        QT_TR_NOOP("With fewer, the run saves and is launched again"))
        .from(1)
        .byDefault(1);
    add("cluster.dead_after", Number, Warm, QT_TR_NOOP("Dead after"), QT_TR_NOOP("When a silent rank is given up"))
        .from(1)
        .byDefault(30)
        .in(QT_TR_NOOP("seconds"));
    add("cluster.hang_after", Number, Warm, QT_TR_NOOP("Hung after"),
        QT_TR_NOOP("When a rank without progress is given up"))
        .from(1)
        .byDefault(300)
        .in(QT_TR_NOOP("seconds"));
    add("cluster.alone_after", Number, Warm, QT_TR_NOOP("Alone after"),
        QT_TR_NOOP("When a rank without peers and supervisor saves and ends"))
        .from(1)
        .byDefault(600)
        .in(QT_TR_NOOP("seconds"));
    kinds_ = {};
}

} // namespace paceline
