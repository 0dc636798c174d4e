#include "core/config/field.h"
#include "core/plan/execution_plan.h"

#include <QCoreApplication>
#include <QJsonArray>

namespace paceline {

/// Builds the table, in the order of the Configure page.
class FieldTable {
    Q_DECLARE_TR_FUNCTIONS(paceline::FieldTable)

public:
    FieldTable() {
        addWorkload();
        addData();
        addTraining();
        addAveraging();
        addModelParallel();
        addDevices();
        addOutput();
    }

    std::vector<Field> fields;

private:
    using enum FieldType;
    using enum PatchClass;
    using enum WorkloadKind;

    Field& add(const char* key, FieldType type, PatchClass patch, const char* label, const char* help) {
        fields.push_back({key, type, patch, label, help, "", section_});
        fields.back().kinds = kinds_;
        return type == Integer ? fields.back().to(std::numeric_limits<int32_t>::max()) : fields.back();
    }
    void addWorkload();
    void addData();
    void addTraining();
    void addAveraging();
    void addModelParallel();
    void addDevices();
    void addOutput();

    FieldSection section_ = {};
    QList<WorkloadKind> kinds_; ///< Of the fields that are being added.
};

void FieldTable::addWorkload() {
    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Run")};
    add("version", Integer, Cold, QT_TR_NOOP("Format version"), QT_TR_NOOP("The version of the run file's format"))
        .from(1)
        .to(1)
        .byDefault(1);
    add("name", Text, Cold, QT_TR_NOOP("Name"),
        QT_TR_NOOP("Names the run and its directory; by default, the file's name"));

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Model")};
    add("workload.model.layers", Layers, Cold, QT_TR_NOOP("Layers"),
        QT_TR_NOOP("Each takes the one before it, unless it names its inputs"))
        .forOnly({Model});
    add("workload.model.loss", Choice, Cold, QT_TR_NOOP("Loss"),
        QT_TR_NOOP("cross_entropy for classes, mse for values"))
        .of({"cross_entropy", "mse"})
        .byDefault("cross_entropy")
        .forOnly({Model});

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Your own code")};
    add("workload.runtime.workload_factory", Text, Cold, QT_TR_NOOP("Python workload"),
        QT_TR_NOOP("module:attribute, in place of the layers"));
    add("workload.runtime.workload_config", Mapping, Hot, QT_TR_NOOP("Workload settings"),
        QT_TR_NOOP("Handed to the factory"))
        .forOnly({Python});
    add("workload.script.path", Path, Cold, QT_TR_NOOP("Script"),
        QT_TR_NOOP("A program written for torchrun, in place of the layers"));
    add("workload.script.args", Texts, Cold, QT_TR_NOOP("Arguments"), QT_TR_NOOP("Given to the script"))
        .asArguments()
        .forOnly({Script});
    add("workload.runtime.module_search_roots", Texts, Cold, QT_TR_NOOP("Module folders"),
        QT_TR_NOOP("Copied at launch, and put on the module path; by default the run file's or the script's"))
        .forOnly({Python, Script});
    add("workload.runtime.exclude", Texts, Cold, QT_TR_NOOP("Left out"),
        QT_TR_NOOP("Patterns, as in .gitignore, that are not copied"))
        .forOnly({Python, Script});
    add("workload.runtime.requirements", Texts, Warm, QT_TR_NOOP("Packages"),
        QT_TR_NOOP("Looked for on each host before launch"))
        .forOnly({Python, Script});

    section_ = {QT_TR_NOOP("Workload"), QT_TR_NOOP("Identity and limits")};
    add("workload.supported_workload.workload_id", Text, Cold, QT_TR_NOOP("Workload ID"),
        QT_TR_NOOP("Groups runs and labels artifacts"));
    add("workload.supported_workload.workload_name", Text, Cold, QT_TR_NOOP("Workload name"),
        QT_TR_NOOP("Labels runs and artifacts"));
    add("workload.supported_workload.resource_class", Choice, Cold, QT_TR_NOOP("Runs on"),
        QT_TR_NOOP("Other devices are refused"))
        .of({"any", "cpu", "gpu"})
        .byDefault("any");
    add("workload.model_schema_hash", Text, Cold, QT_TR_NOOP("Model hash"),
        QT_TR_NOOP("auto, or the hash that the model must have"))
        .byDefault("auto")
        .forOnly({Model, Python});
    add("workload.patch_support", Texts, Cold, QT_TR_NOOP("Changes accepted"),
        QT_TR_NOOP("Which of hot, warm and cold changes a run accepts"))
        .byDefault(QJsonArray{"hot", "warm", "cold"});
}

void FieldTable::addData() {
    const QString format = "workload.dataset.format";
    section_ = {QT_TR_NOOP("Data"), QT_TR_NOOP("Data set")};
    add("workload.dataset.root", Path, Cold, QT_TR_NOOP("Folder or file"),
        QT_TR_NOOP("Copied to SSH hosts that name no data_root; your own code finds it in PACELINE_DATA"));
    kinds_ = {Model};
    add("workload.dataset.format", Choice, Cold, QT_TR_NOOP("Format"), QT_TR_NOOP("How the files are stored"))
        .of({"idx", "csv", "npy", "safetensors", "text", "cifar"})
        .spelt("tsv", "csv")
        .spelt("numpy", "npy")
        .spelt("txt", "text")
        .byDefault("idx");
    add("workload.dataset.label", Text, Cold, QT_TR_NOOP("Label column"),
        QT_TR_NOOP("Its name, or its number from 0; by default label, target or class, else the last"))
        .when(format, {"csv"});
    add("workload.dataset.sequence_length", Integer, Cold, QT_TR_NOOP("Sequence length"),
        QT_TR_NOOP("The window for text"))
        .from(1)
        .byDefault(128)
        .in(QT_TR_NOOP("bytes"))
        .when(format, {"text"});
    add("workload.dataset.validation_fraction", Number, Cold, QT_TR_NOOP("Validation share"),
        QT_TR_NOOP("Held out of training, where the folder has no validation files"))
        .above(0)
        .below(1);
    add("workload.dataset.normalize", Flag, Cold, QT_TR_NOOP("Standardise"),
        QT_TR_NOOP("To mean 0 and deviation 1; otherwise bytes are scaled to 0 to 1"))
        .byDefault(true);
    kinds_ = {};
    add("workload.dataset.manifest_hash", Text, Cold, QT_TR_NOOP("Data hash"),
        QT_TR_NOOP("auto, or the hash that the data must have on every host"))
        .byDefault("auto");
}

void FieldTable::addTraining() {
    const QString optimizer = "training.optimizer.type";
    const QString scheduler = "training.scheduler.type";
    const QStringList adams = {"adam", "adamw"};
    kinds_ = {Model, Python};
    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Length")};
    add("training.epochs", Integer, Hot, QT_TR_NOOP("Epochs"),
        QT_TR_NOOP("The run ends at epochs or steps, whichever comes first; with neither, after one epoch"))
        .from(1)
        .to(1e6);
    add("training.steps", Integer, Hot, QT_TR_NOOP("Steps"), QT_TR_NOOP("A step is one global batch")).from(1).to(4e9);
    add("training.batches_per_epoch", Integer, Warm, QT_TR_NOOP("Steps per epoch"), QT_TR_NOOP("Shortens each epoch"))
        .from(1);

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Batches")};
    add("training.batch_size", Integer, Warm, QT_TR_NOOP("Batch per replica"),
        QT_TR_NOOP("32 unless the global batch is given instead. A replica is one rank, unless the model is divided"))
        .from(1)
        .to(1e6)
        .in(QT_TR_NOOP("samples"));
    add("training.global_batch_size", Integer, Warm, QT_TR_NOOP("Global batch"),
        QT_TR_NOOP("Over all replicas, in place of the batch per replica"))
        .from(1)
        .to(1e8)
        .in(QT_TR_NOOP("samples"));
    add("training.grad_accumulation", Integer, Warm, QT_TR_NOOP("Accumulation"),
        QT_TR_NOOP("Pieces into which a rank cuts its batch: same result, less memory"))
        .from(1)
        .byDefault(1);
    add("training.shuffle", Flag, Cold, QT_TR_NOOP("Shuffle"), QT_TR_NOOP("A new order in each epoch")).byDefault(true);
    add("training.seed", Integer, Cold, QT_TR_NOOP("Seed"),
        QT_TR_NOOP("Decides the first weights, the order and dropout"))
        .from(0)
        .to(9007199254740991.0)
        .byDefault(42);
    add("training.precision", Choice, Warm, QT_TR_NOOP("Precision"),
        QT_TR_NOOP("Of the forward and backward passes; weights stay fp32"))
        .of({"fp32", "bf16", "fp16"})
        .spelt("float32", "fp32")
        .spelt("bfloat16", "bf16")
        .spelt("float16", "fp16")
        .byDefault("fp32");
    add("training.loader_workers", Integer, Warm, QT_TR_NOOP("Loader processes"),
        QT_TR_NOOP("Per rank, for a dataset that is slow"))
        .from(0)
        .to(256)
        .byDefault(0)
        .forOnly({Python});
    add("training.init_from", Path, Cold, QT_TR_NOOP("Start from"),
        QT_TR_NOOP("Weights as safetensors, or a PyTorch state dict"));

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Optimiser")};
    add("training.optimizer.type", Choice, Cold, QT_TR_NOOP("Optimiser"),
        QT_TR_NOOP("With PyTorch's options and defaults"))
        .of({"sgd", "adam", "adamw"})
        .byDefault("adamw");
    add("training.lr", Number, Hot, QT_TR_NOOP("Learning rate"),
        QT_TR_NOOP("Before the schedule and any scaling by ranks"))
        .from(0)
        .byDefault(0.001);
    add("training.optimizer.weight_decay", Number, Hot, QT_TR_NOOP("Weight decay"),
        QT_TR_NOOP("By default 0.01 for adamw, else 0"))
        .from(0);
    add("training.optimizer.momentum", Number, Cold, QT_TR_NOOP("Momentum"),
        QT_TR_NOOP("The share of the last update that is kept"))
        .from(0)
        .below(1)
        .byDefault(0)
        .when(optimizer, {"sgd"});
    add("training.optimizer.dampening", Number, Cold, QT_TR_NOOP("Dampening"),
        QT_TR_NOOP("The share of each gradient left out of the momentum"))
        .from(0)
        .to(1)
        .byDefault(0)
        .when(optimizer, {"sgd"});
    add("training.optimizer.nesterov", Flag, Cold, QT_TR_NOOP("Nesterov"),
        QT_TR_NOOP("Needs momentum, and no dampening"))
        .byDefault(false)
        .when(optimizer, {"sgd"});
    add("training.optimizer.betas", Numbers, Cold, QT_TR_NOOP("Betas"),
        QT_TR_NOOP("Decay of the first and second moments"))
        .from(0)
        .below(1)
        .items(2, 2)
        .byDefault(QJsonArray{0.9, 0.999})
        .when(optimizer, adams);
    add("training.optimizer.eps", Number, Cold, QT_TR_NOOP("Epsilon"), QT_TR_NOOP("Added to the denominator"))
        .above(0)
        .byDefault(1e-8)
        .when(optimizer, adams);
    add("training.optimizer.amsgrad", Flag, Cold, QT_TR_NOOP("AMSGrad"), QT_TR_NOOP("Keeps the largest second moment"))
        .byDefault(false)
        .when(optimizer, adams);

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Schedule")};
    add("training.scheduler.type", Choice, Warm, QT_TR_NOOP("Schedule"),
        QT_TR_NOOP("How the rate changes after the warm-up"))
        .of({"constant", "linear", "cosine", "step"})
        .byDefault("constant");
    add("training.scheduler.warmup_steps", Integer, Warm, QT_TR_NOOP("Warm-up"),
        QT_TR_NOOP("The rate rises evenly over this many"))
        .from(0)
        .byDefault(0)
        .in(QT_TR_NOOP("steps"));
    add("training.scheduler.eta_min", Number, Warm, QT_TR_NOOP("Final rate"),
        QT_TR_NOOP("Reached at the end of the run"))
        .from(0)
        .byDefault(0)
        .when(scheduler, {"linear", "cosine"});
    add("training.scheduler.step_size", Integer, Warm, QT_TR_NOOP("Drop every"),
        QT_TR_NOOP("How long each rate is kept"))
        .from(1)
        .in(QT_TR_NOOP("steps"))
        .when(scheduler, {"step"});
    add("training.scheduler.gamma", Number, Warm, QT_TR_NOOP("Drop factor"),
        QT_TR_NOOP("Multiplies the rate at each drop"))
        .above(0)
        .byDefault(0.1)
        .when(scheduler, {"step"});
}

void FieldTable::addAveraging() {
    const QString policy = "ddp.policy";
    const QStringList windowed = {"cadence", "async"};
    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("How ranks agree")};
    add("ddp.policy", Choice, Warm, QT_TR_NOOP("Policy"),
        QT_TR_NOOP("sync averages gradients every step, as one device would. cadence gives each rank as many batches "
                   "as suit its speed, then averages weights. async does that in the background"))
        .of({"sync", "cadence", "async"})
        .byDefault("sync");
    add("ddp.backend", Choice, Warm, QT_TR_NOOP("Backend"),
        QT_TR_NOOP("auto is NCCL if every rank has its own GPU. cpu is Gloo, through host memory, for any devices"))
        .of({"auto", "nccl", "cpu"})
        .spelt("gloo", "cpu")
        .byDefault("auto");
    add("ddp.mode", Text, Warm, QT_TR_NOOP("Mode"),
        QT_TR_NOOP("Shorthand: solo-N (rank N trains alone), sync, or nccl- or cpu- before a policy"));
    add("ddp.compression", Choice, Warm, QT_TR_NOOP("Compression"),
        QT_TR_NOOP("Sends 16 bits a value, and makes up for the rounding later"))
        .of({"none", "bf16", "fp16"})
        .byDefault("none");
    add("ddp.snapshot_timeout", Number, Hot, QT_TR_NOOP("Late after"),
        QT_TR_NOOP("A rank that keeps a round waiting this long is reported"))
        .above(0)
        .byDefault(5)
        .in(QT_TR_NOOP("seconds"));

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Window")};
    add("ddp.anchor", Integer, Hot, QT_TR_NOOP("Anchor"),
        QT_TR_NOOP("Batches per window on the slowest rank. A number is both the start and the least"))
        .from(1)
        .of({"auto"})
        .byDefault("auto")
        .when(policy, windowed);
    add("ddp.max_anchor", Integer, Hot, QT_TR_NOOP("Largest anchor"), QT_TR_NOOP("The anchor never grows past this"))
        .from(1)
        .byDefault(200)
        .when(policy, windowed);
    add("ddp.overhead_target", Number, Hot, QT_TR_NOOP("Overhead target"),
        QT_TR_NOOP("The time that averaging may take, over the time of training"))
        .from(0.01)
        .to(0.5)
        .byDefault(0.05)
        .when(policy, windowed);
    add("ddp.divergence_threshold", Number, Hot, QT_TR_NOOP("Divergence threshold"),
        QT_TR_NOOP("Above this, windows stop growing; above twice this, they are halved"))
        .above(0)
        .byDefault(0.05)
        .when(policy, windowed);
    add("ddp.max_batch_diff", Integer, Hot, QT_TR_NOOP("Largest lead"),
        QT_TR_NOOP("The most batches that a rank may do beyond the slowest"))
        .from(0)
        .when(policy, windowed);
    add("ddp.outer.type", Choice, Cold, QT_TR_NOOP("Outer optimiser"),
        QT_TR_NOOP("Applies momentum to each window's change"))
        .of({"none", "slowmo", "diloco"})
        .byDefault("none")
        .when(policy, windowed);
    add("ddp.outer.lr", Number, Hot, QT_TR_NOOP("Outer rate"), QT_TR_NOOP("By default 1 for slowmo, 0.7 for diloco"))
        .above(0)
        .when("ddp.outer.type", {"slowmo", "diloco"});
    add("ddp.outer.momentum", Number, Hot, QT_TR_NOOP("Outer momentum"),
        QT_TR_NOOP("By default 0.5 for slowmo, 0.9 for diloco"))
        .from(0)
        .below(1)
        .when("ddp.outer.type", {"slowmo", "diloco"});

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Shares")};
    add("ddp.partition_ratios", Numbers, Warm, QT_TR_NOOP("Shares of the work"),
        QT_TR_NOOP("A number per replica, such as 3, 1: give faster ones more"))
        .above(0)
        .to(1e9)
        .items(1, 4096);
    add("ddp.progressive", Flag, Warm, QT_TR_NOOP("By measured speed"),
        QT_TR_NOOP("Shares follow each rank's speed. auto is on, unless the policy is sync or shares are given"))
        .of({"auto"})
        .byDefault("auto");
    add("ddp.speed_hint.slow_rank", Integer, Warm, QT_TR_NOOP("Slow rank"),
        QT_TR_NOOP("One that is known to be slow; sets the first shares"))
        .from(0);
    add("ddp.speed_hint.ratio", Number, Warm, QT_TR_NOOP("Speed ratio"), QT_TR_NOOP("Fast over slow")).from(1).to(1e9);

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Safeguards")};
    add("ddp.max_grad_norm", Number, Hot, QT_TR_NOOP("Gradient norm limit"),
        QT_TR_NOOP("Clips the averaged gradient under sync, else each rank's own"))
        .above(0)
        .of({"off"});
    add("ddp.lr_scale_ratio", Number, Cold, QT_TR_NOOP("Learning-rate scaling"),
        QT_TR_NOOP("The rate is multiplied by 1 + this x (replicas - 1)"))
        .from(0)
        .byDefault(0);
}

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
    add("model_parallel.pipeline_config.stage_devices", Texts, Warm, QT_TR_NOOP("Stage devices"),
        QT_TR_NOOP("host/device, or a rank, for each stage; by default in rank order"));
    add("model_parallel.layer_placement", Mapping, Warm, QT_TR_NOOP("Placement"),
        QT_TR_NOOP("By a layer's number or name: auto, {stage: N}, {device: D} or {split: [D, ...]}"))
        .of({"auto"});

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
    add("model_parallel.tensor_parallel_config.devices", Texts, Warm, QT_TR_NOOP("Their devices"),
        QT_TR_NOOP("host/device, or a rank, for each of them; stage after stage"));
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
    add("cluster.hosts[].max_batch_size", Integer, Warm, QT_TR_NOOP("Largest batch"),
        QT_TR_NOOP("The most that one of its ranks holds at once"))
        .forOnly({Model, Python})
        .from(1)
        .in(QT_TR_NOOP("samples"));
    add("cluster.hosts[].python", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("An interpreter with PyTorch 2.8 or newer"));
    add("cluster.hosts[].workdir", HostPath, Warm, QT_TR_NOOP("Working folder"),
        QT_TR_NOOP("Paceline's folder there; by default ~/.local/share/paceline"));
    add("cluster.hosts[].data_root", HostPath, Warm, QT_TR_NOOP("Data folder"),
        QT_TR_NOOP("Data that is already there"));
    add("cluster.hosts[].address", Text, Warm, QT_TR_NOOP("Address"),
        QT_TR_NOOP("The IP address for training traffic; by default the one that SSH uses"));
    add("cluster.hosts[].env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra variables for its ranks, such as {NCCL_DEBUG: INFO}"));

    section_ = {QT_TR_NOOP("Devices"), QT_TR_NOOP("All hosts")};
    add("workload.runtime.python_executable", HostPath, Warm, QT_TR_NOOP("Python"),
        QT_TR_NOOP("For hosts that name none; by default Paceline's own environment"));
    add("workload.runtime.env", Environment, Warm, QT_TR_NOOP("Environment"),
        QT_TR_NOOP("Extra variables for all ranks"));
    add("cluster.ssh_config", Path, Warm, QT_TR_NOOP("SSH configuration"),
        QT_TR_NOOP("A file to use in place of your own"));

    section_ = {QT_TR_NOOP("Devices"), QT_TR_NOOP("When something fails")};
    add("cluster.max_restarts", Integer, Warm, QT_TR_NOOP("Restarts"),
        QT_TR_NOOP("How often the run is launched again; and a lost rank, within an hour"))
        .from(0)
        .byDefault(3);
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

void FieldTable::addOutput() {
    section_ = {QT_TR_NOOP("Output"), QT_TR_NOOP("Recording")};
    add("output.dir", Path, Cold, QT_TR_NOOP("Runs folder"), QT_TR_NOOP("Each run gets a directory in it"))
        .byDefault("runs");
    add("training.eval_every", Integer, Hot, QT_TR_NOOP("Evaluate every"), QT_TR_NOOP("Also at the end; 0 is never"))
        .forOnly({Model, Python})
        .from(0)
        .byDefault(1)
        .in(QT_TR_NOOP("epochs"));
    add("ddp.timeline", Flag, Warm, QT_TR_NOOP("Timeline"),
        QT_TR_NOOP("Records what each rank does when; metrics are kept either way"))
        .byDefault(true);

    kinds_ = {Model, Python};
    section_ = {QT_TR_NOOP("Output"), QT_TR_NOOP("Checkpoints")};
    add("ddp.checkpoint_every", Integer, Hot, QT_TR_NOOP("Save every"),
        QT_TR_NOOP("Also at the end and on stopping; 0 is only then"))
        .from(0)
        .byDefault(1)
        .in(QT_TR_NOOP("epochs"));
    add("training.checkpoint_every_steps", Integer, Hot, QT_TR_NOOP("Also save every"), QT_TR_NOOP("Within epochs"))
        .from(1)
        .in(QT_TR_NOOP("steps"));
    add("training.keep_checkpoints", Integer, Hot, QT_TR_NOOP("Keep"),
        QT_TR_NOOP("Older checkpoints and artifacts are removed"))
        .from(1)
        .byDefault(3);
    add("workload.artifact_record_format", Choice, Warm, QT_TR_NOOP("Weights format"),
        QT_TR_NOOP("How published weights are stored"))
        .of({"safetensors", "torch"})
        .byDefault("safetensors");
    add("workload.artifact_precision", Choice, Warm, QT_TR_NOOP("Weights precision"),
        QT_TR_NOOP("Published weights are converted to this"))
        .of({"fp32", "fp16", "bf16", "int8"})
        .byDefault("fp32");
    add("workload.artifact_chunking.chunk_size_bytes", Integer, Warm, QT_TR_NOOP("Chunk size"),
        QT_TR_NOOP("Artifacts are stored in pieces of this size"))
        .from(256)
        .byDefault(262144)
        .in(QT_TR_NOOP("bytes"));
}

const std::vector<Field>& fieldTable() {
    static const std::vector<Field> fields = FieldTable().fields;
    return fields;
}

QString fieldText(const char* text) {
    return FieldTable::tr(text);
}

} // namespace paceline
