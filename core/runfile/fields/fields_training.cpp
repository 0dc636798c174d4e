// The field table's rows for the Training tab, which are most of the `training` section.

#include "core/runfile/fields/field_table.h"

#include <QJsonArray>

namespace paceline {

void FieldTable::addLengthAndBatches() {
    beginSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Length and batches"), engineWorkloads_);
    add("training.epochs", Integer, Hot, QT_TR_NOOP("Epochs"),
        QT_TR_NOOP("The run ends at epochs or steps, whichever comes first; with neither, after one epoch"))
        .atLeast(1)
        .atMost(1e6);
    add("training.steps", Integer, Hot, QT_TR_NOOP("Steps"),
        QT_TR_NOOP("The run ends after this many steps. A step is one global batch"))
        .atLeast(1)
        .atMost(4e9);
    add("training.patience", Integer, Hot, QT_TR_NOOP("Stop early after"),
        QT_TR_NOOP("The run ends once this many validations in a row have not improved on training.best_metric"))
        .atLeast(1)
        .inUnit(QT_TR_NOOP("validations"));
    add("training.batch_size", Integer, Warm, QT_TR_NOOP("Batch per replica"),
        QT_TR_NOOP("By default 32, unless the global batch is given instead. A replica is one rank, or several in a "
                   "model-parallel run"))
        .atLeast(1)
        .atMost(1e6)
        .inUnit(QT_TR_NOOP("samples"));
    add("training.global_batch_size", Integer, Warm, QT_TR_NOOP("Global batch"),
        QT_TR_NOOP("The batch size summed over all replicas. Give this or the batch per replica"))
        .atLeast(1)
        .atMost(1e8)
        .inUnit(QT_TR_NOOP("samples"));
}

void FieldTable::addLearningRate() {
    beginSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Learning rate"), engineWorkloads_);
    add("training.lr", Number, Hot, QT_TR_NOOP("Learning rate"),
        QT_TR_NOOP("The base learning rate, before the schedule and any scaling by the number of replicas"))
        .atLeast(0)
        .defaultsTo(0.001);
    add("training.scheduler.type", Choice, Warm, QT_TR_NOOP("Schedule"),
        QT_TR_NOOP("How the learning rate changes after the warm-up. plateau lowers it when training.best_metric stops "
                   "improving"))
        .withWords({"constant", "linear", "cosine", "step", "plateau"})
        .defaultsTo("constant");
    add("training.scheduler.warmup_steps", Integer, Warm, QT_TR_NOOP("Warm-up"),
        QT_TR_NOOP("The learning rate rises linearly over this many steps"))
        .atLeast(0)
        .defaultsTo(0)
        .inUnit(QT_TR_NOOP("steps"));
    add("training.scheduler.eta_min", Number, Warm, QT_TR_NOOP("Final learning rate"),
        QT_TR_NOOP("The learning rate that the schedule reaches at the end of the run"))
        .atLeast(0)
        .defaultsTo(0)
        .onlyWhen("training.scheduler.type", {"linear", "cosine"});
    add("training.scheduler.step_size", Integer, Warm, QT_TR_NOOP("Decay every"),
        QT_TR_NOOP("How long each learning rate is kept, like step_size of StepLR"))
        .atLeast(1)
        .inUnit(QT_TR_NOOP("steps"))
        .onlyWhen("training.scheduler.type", {"step"});
    add("training.scheduler.gamma", Number, Warm, QT_TR_NOOP("Decay factor"),
        QT_TR_NOOP("Multiplies the learning rate at each decay, like gamma of StepLR"))
        .greaterThan(0)
        .defaultsTo(0.1)
        .onlyWhen("training.scheduler.type", {"step", "plateau"});
    add("training.scheduler.patience", Integer, Warm, QT_TR_NOOP("Decay after"),
        QT_TR_NOOP("How many validations without an improvement are allowed before a decay, like patience of "
                   "ReduceLROnPlateau"))
        .atLeast(0)
        .defaultsTo(2)
        .inUnit(QT_TR_NOOP("validations"))
        .onlyWhen("training.scheduler.type", {"plateau"});
}

void FieldTable::addOptimizer() {
    beginSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Optimiser"), engineWorkloads_);
    add("training.optimizer.type", Choice, Cold, QT_TR_NOOP("Optimiser"),
        QT_TR_NOOP("The optimiser has the same options and defaults as in torch.optim"))
        .withWords({"sgd", "adam", "adamw"})
        .defaultsTo("adamw");
    add("training.optimizer.weight_decay", Number, Hot, QT_TR_NOOP("Weight decay"),
        QT_TR_NOOP("By default 0.01 for adamw, else 0"))
        .atLeast(0);
    add("training.optimizer.momentum", Number, Cold, QT_TR_NOOP("Momentum"),
        QT_TR_NOOP("The share of the last update that is kept"))
        .atLeast(0)
        .lessThan(1)
        .defaultsTo(0)
        .onlyWhen("training.optimizer.type", {"sgd"});
    add("training.optimizer.betas", Numbers, Cold, QT_TR_NOOP("Betas"),
        QT_TR_NOOP("Decay of the first and second moments"))
        .atLeast(0)
        .lessThan(1)
        .withItemCount(2, 2)
        .defaultsTo(QJsonArray{0.9, 0.999})
        .onlyWhen("training.optimizer.type", {"adam", "adamw"});
}

void FieldTable::addPrecisionAndOrder() {
    constexpr double largestExactInteger = 9007199254740991.0; // JSON numbers are exact up to 2^53 - 1.
    beginAdvancedSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Memory and speed"), engineWorkloads_);
    add("training.precision", Choice, Warm, QT_TR_NOOP("Precision"),
        QT_TR_NOOP(
            "The type in which the forward and backward passes compute. The weights stay fp32. auto takes bf16 or "
            "fp16 if all devices compute fast in it"))
        .withWords({"fp32", "bf16", "fp16", "auto"})
        .withAlias("float32", "fp32")
        .withAlias("bfloat16", "bf16")
        .withAlias("float16", "fp16")
        .defaultsTo("fp32");
    add("training.grad_accumulation", Integer, Warm, QT_TR_NOOP("Gradient accumulation"),
        QT_TR_NOOP("How many accumulation chunks a rank splits its batch into. The batch size stays the same, but it "
                   "takes less memory"))
        .atLeast(1)
        .defaultsTo(1);
    add("training.split_when_out_of_memory", Flag, Warm, QT_TR_NOOP("Split when out of memory"),
        QT_TR_NOOP("Lets a rank that runs out of memory try again with smaller chunks, if a test shows the same loss"))
        .defaultsTo(true);
    add("training.loader_workers", Integer, Warm, QT_TR_NOOP("Loader processes"),
        QT_TR_NOOP("Worker processes that load samples for each rank, like num_workers of DataLoader"))
        .atLeast(0)
        .atMost(256)
        .defaultsTo(0)
        .onlyFor(pythonEngineWorkloads_);
    add("training.compile", Flag, Warm, QT_TR_NOOP("Compile the model"),
        QT_TR_NOOP("Runs the model through torch.compile. The first step then takes much longer"))
        .defaultsTo(false)
        .onlyFor(pythonEngineWorkloads_);
    add("training.tf32", Flag, Warm, QT_TR_NOOP("TF32"),
        QT_TR_NOOP("Lets Ampere and newer GPUs round fp32 inputs to 10 bits, which is faster. auto keeps PyTorch's "
                   "default: in convolutions, but not in matrix products"))
        .withWords({"auto"})
        .defaultsTo("auto");
    add("training.cudnn_benchmark", Flag, Warm, QT_TR_NOOP("cuDNN benchmark"),
        QT_TR_NOOP("Lets cuDNN time its convolution algorithms for each new shape, and take the fastest"))
        .defaultsTo(false);

    beginAdvancedSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Start and order"), engineWorkloads_);
    add("training.init_from", Path, Cold, QT_TR_NOOP("Start from"),
        QT_TR_NOOP("A file with the initial weights, as safetensors or a PyTorch state dict"));
    add("training.seed", Integer, Cold, QT_TR_NOOP("Seed"),
        QT_TR_NOOP("Determines the initial weights, the order of the samples, and dropout"))
        .atLeast(0)
        .atMost(largestExactInteger)
        .defaultsTo(42);
    add("training.shuffle", Flag, Cold, QT_TR_NOOP("Shuffle"),
        QT_TR_NOOP("Trains on the samples in a new order in each epoch"))
        .defaultsTo(true);
    add("training.batches_per_epoch", Integer, Warm, QT_TR_NOOP("Steps per epoch"),
        QT_TR_NOOP("Ends each epoch after at most this many steps"))
        .atLeast(1);
    add("training.drop_last", Flag, Warm, QT_TR_NOOP("Drop the last batch"),
        QT_TR_NOOP("Leaves out an epoch's last global batch if it isn't full"))
        .defaultsTo(false);
}

void FieldTable::addOptimizerDetails() {
    beginAdvancedSection(QT_TR_NOOP("Training"), QT_TR_NOOP("Optimiser details"), engineWorkloads_);
    add("training.optimizer.dampening", Number, Cold, QT_TR_NOOP("Dampening"),
        QT_TR_NOOP("The share of each gradient left out of the momentum"))
        .atLeast(0)
        .atMost(1)
        .defaultsTo(0)
        .onlyWhen("training.optimizer.type", {"sgd"});
    add("training.optimizer.nesterov", Flag, Cold, QT_TR_NOOP("Nesterov"),
        QT_TR_NOOP("Uses Nesterov momentum, which needs a momentum above 0 and no dampening"))
        .defaultsTo(false)
        .onlyWhen("training.optimizer.type", {"sgd"});
    add("training.optimizer.eps", Number, Cold, QT_TR_NOOP("Epsilon"),
        QT_TR_NOOP("Is added to the denominator of Adam's update, for numerical stability"))
        .greaterThan(0)
        .defaultsTo(1e-8)
        .onlyWhen("training.optimizer.type", {"adam", "adamw"});
    add("training.optimizer.amsgrad", Flag, Cold, QT_TR_NOOP("AMSGrad"),
        QT_TR_NOOP("Uses the largest second moment so far in place of the current one"))
        .defaultsTo(false)
        .onlyWhen("training.optimizer.type", {"adam", "adamw"});
}

} // namespace paceline
