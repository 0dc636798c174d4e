#include "core/runfile/fields/field_table.h"

#include <QJsonArray>

namespace paceline {

void FieldTable::addTraining() {
    const QString optimizer = "training.optimizer.type";
    const QString scheduler = "training.scheduler.type";
    const QStringList adams = {"adam", "adamw"};
    kinds_ = {Model, Python};
    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Length and batches")};
    add("training.epochs", Integer, Hot, QT_TR_NOOP("Epochs"),
        QT_TR_NOOP("The run ends at epochs or steps, whichever comes first; with neither, after one epoch"))
        .from(1)
        .to(1e6);
    add("training.steps", Integer, Hot, QT_TR_NOOP("Steps"), QT_TR_NOOP("A step is one global batch")).from(1).to(4e9);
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

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Learning rate")};
    add("training.lr", Number, Hot, QT_TR_NOOP("Learning rate"),
        QT_TR_NOOP("Before the schedule and any scaling by ranks"))
        .from(0)
        .byDefault(0.001);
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

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Optimiser")};
    add("training.optimizer.type", Choice, Cold, QT_TR_NOOP("Optimiser"),
        QT_TR_NOOP("With PyTorch's options and defaults"))
        .of({"sgd", "adam", "adamw"})
        .byDefault("adamw");
    add("training.optimizer.weight_decay", Number, Hot, QT_TR_NOOP("Weight decay"),
        QT_TR_NOOP("By default 0.01 for adamw, else 0"))
        .from(0);
    add("training.optimizer.momentum", Number, Cold, QT_TR_NOOP("Momentum"),
        QT_TR_NOOP("The share of the last update that is kept"))
        .from(0)
        .below(1)
        .byDefault(0)
        .when(optimizer, {"sgd"});
    add("training.optimizer.betas", Numbers, Cold, QT_TR_NOOP("Betas"),
        QT_TR_NOOP("Decay of the first and second moments"))
        .from(0)
        .below(1)
        .items(2, 2)
        .byDefault(QJsonArray{0.9, 0.999})
        .when(optimizer, adams);

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Memory and speed"), true};
    add("training.precision", Choice, Warm, QT_TR_NOOP("Precision"),
        QT_TR_NOOP("Of the forward and backward passes; weights stay fp32"))
        .of({"fp32", "bf16", "fp16"})
        .spelt("float32", "fp32")
        .spelt("bfloat16", "bf16")
        .spelt("float16", "fp16")
        .byDefault("fp32");
    add("training.grad_accumulation", Integer, Warm, QT_TR_NOOP("Accumulation"),
        QT_TR_NOOP("Pieces into which a rank cuts its batch: same result, less memory"))
        .from(1)
        .byDefault(1);
    add("training.loader_workers", Integer, Warm, QT_TR_NOOP("Loader processes"),
        QT_TR_NOOP("Per rank, for a dataset that is slow"))
        .from(0)
        .to(256)
        .byDefault(0)
        .forOnly({Python});

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Start and order"), true};
    add("training.init_from", Path, Cold, QT_TR_NOOP("Start from"),
        QT_TR_NOOP("Weights as safetensors, or a PyTorch state dict"));
    add("training.seed", Integer, Cold, QT_TR_NOOP("Seed"),
        QT_TR_NOOP("Decides the first weights, the order and dropout"))
        .from(0)
        .to(9007199254740991.0)
        .byDefault(42);
    add("training.shuffle", Flag, Cold, QT_TR_NOOP("Shuffle"), QT_TR_NOOP("A new order in each epoch")).byDefault(true);
    add("training.batches_per_epoch", Integer, Warm, QT_TR_NOOP("Steps per epoch"), QT_TR_NOOP("Shortens each epoch"))
        .from(1);
    add("training.drop_last", Flag, Warm, QT_TR_NOOP("Drop the last batch"),
        QT_TR_NOOP("Leaves out an epoch's last global batch if it isn't full"))
        .byDefault(false);

    section_ = {QT_TR_NOOP("Training"), QT_TR_NOOP("Optimiser details"), true};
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
    add("training.optimizer.eps", Number, Cold, QT_TR_NOOP("Epsilon"), QT_TR_NOOP("Added to the denominator"))
        .above(0)
        .byDefault(1e-8)
        .when(optimizer, adams);
    add("training.optimizer.amsgrad", Flag, Cold, QT_TR_NOOP("AMSGrad"), QT_TR_NOOP("Keeps the largest second moment"))
        .byDefault(false)
        .when(optimizer, adams);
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

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Shares")};
    add("ddp.partition_ratios", Numbers, Warm, QT_TR_NOOP("Shares of the work"),
        QT_TR_NOOP("A number per replica: give faster ones more"))
        .above(0)
        .to(1e9)
        .items(1, 4096);

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Safeguards")};
    add("ddp.max_grad_norm", Number, Hot, QT_TR_NOOP("Gradient norm limit"),
        QT_TR_NOOP("Clips the averaged gradient under sync, else each rank's own"))
        .above(0)
        .of({"off"});
    add("ddp.lr_scale_ratio", Number, Cold, QT_TR_NOOP("Learning-rate scaling"),
        QT_TR_NOOP("The rate is multiplied by 1 + this x (replicas - 1)"))
        .from(0)
        .byDefault(0);

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Outer optimiser"), true};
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

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Transport"), true};
    add("ddp.backend", Choice, Warm, QT_TR_NOOP("Backend"),
        QT_TR_NOOP("auto is NCCL if every rank has its own GPU. cpu is Gloo, through host memory, for any devices"))
        .of({"auto", "nccl", "cpu"})
        .spelt("gloo", "cpu")
        .byDefault("auto");
    add("ddp.compression", Choice, Warm, QT_TR_NOOP("Compression"),
        QT_TR_NOOP("Sends 16 bits a value, and makes up for the rounding later"))
        .of({"none", "bf16", "fp16"})
        .byDefault("none");
    add("ddp.mode", Text, Warm, QT_TR_NOOP("Mode"),
        QT_TR_NOOP("Shorthand: solo-N (rank N trains alone), sync, or nccl- or cpu- before a policy"));

    section_ = {QT_TR_NOOP("Averaging"), QT_TR_NOOP("Pacing"), true};
    add("ddp.progressive", Flag, Warm, QT_TR_NOOP("Progressive"),
        QT_TR_NOOP("Shares follow each rank's speed. auto is on, unless the policy is sync or shares are given"))
        .of({"auto"})
        .byDefault("auto");
    add("ddp.speed_hint.slow_rank", Integer, Warm, QT_TR_NOOP("Slow rank"),
        QT_TR_NOOP("One that is known to be slow; sets the first shares"))
        .from(0);
    add("ddp.speed_hint.ratio", Number, Warm, QT_TR_NOOP("Speed ratio"), QT_TR_NOOP("Fast over slow")).from(1).to(1e9);
    add("ddp.max_batch_diff", Integer, Hot, QT_TR_NOOP("Largest lead"),
        QT_TR_NOOP("The most batches that a rank may do beyond the slowest"))
        .from(0)
        .when(policy, windowed);
    add("ddp.snapshot_timeout", Number, Hot, QT_TR_NOOP("Late after"),
        QT_TR_NOOP("A rank that keeps a round waiting this long is reported"))
        .above(0)
        .byDefault(5)
        .in(QT_TR_NOOP("seconds"));
}

} // namespace paceline
