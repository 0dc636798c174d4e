// The field table's rows for the Averaging tab, which are most of the `ddp` section.

#include "core/runfile/fields/field_table.h"

namespace paceline {
namespace {

QStringList localSgdPolicyNames() {
    QStringList names;
    const auto allNames = spellings(PolicyKind{});
    for (size_t index = 0; index < allNames.size(); ++index) {
        if (traitsOf(static_cast<PolicyKind>(index)).usesLocalSteps) {
            names << allNames[index];
        }
    }
    return names;
}

} // namespace

void FieldTable::addAveraging() {
    beginSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Data parallelism"), engineWorkloads_);
    add("ddp.policy", Choice, Warm, QT_TR_NOOP("Policy"),
        QT_TR_NOOP("sync all-reduces the gradients in every step, like DDP. cadence is Local SGD: each rank trains as "
                   "many batches as suit its speed, and then the weights are averaged. async is Local SGD with the "
                   "all-reduce in the background"))
        .withWords({"sync", "cadence", "async"})
        .defaultsTo("sync");

    beginSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Local SGD round"), engineWorkloads_);
    add("ddp.anchor", Integer, Hot, QT_TR_NOOP("Local steps"),
        QT_TR_NOOP("The batches that the slowest rank trains in a round. Paceline adapts this to the overhead target; "
                   "a number sets both its start and its minimum"))
        .atLeast(1)
        .withWords({"auto"})
        .defaultsTo("auto")
        .onlyWhen("ddp.policy", localSgdPolicyNames());
    add("ddp.max_anchor", Integer, Hot, QT_TR_NOOP("Most local steps"),
        QT_TR_NOOP("The number of local steps never grows past this"))
        .atLeast(1)
        .defaultsTo(200)
        .onlyWhen("ddp.policy", localSgdPolicyNames());
    add("ddp.overhead_target", Number, Hot, QT_TR_NOOP("Overhead target"),
        QT_TR_NOOP("The time that the all-reduce may take, as a fraction of a round's training time. Above it, rounds "
                   "get longer"))
        .atLeast(0.01)
        .atMost(0.5)
        .defaultsTo(0.05)
        .onlyWhen("ddp.policy", localSgdPolicyNames());
    add("ddp.divergence_threshold", Number, Hot, QT_TR_NOOP("Divergence threshold"),
        QT_TR_NOOP("How far a replica's weights may drift from the average, relative to its norm. Above this, rounds "
                   "stop growing; above twice this, they are halved"))
        .greaterThan(0)
        .defaultsTo(0.05)
        .onlyWhen("ddp.policy", localSgdPolicyNames());

    beginSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Shares"), engineWorkloads_);
    add("ddp.partition_ratios", Numbers, Warm, QT_TR_NOOP("Shares of the work"),
        QT_TR_NOOP("Fixes each replica's share of the samples. Give one number per replica, and larger ones to faster "
                   "replicas"))
        .greaterThan(0)
        .atMost(1e9)
        .withItemCount(1, 4096);

    beginSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Safeguards"), engineWorkloads_);
    add("ddp.max_grad_norm", Number, Hot, QT_TR_NOOP("Gradient norm limit"),
        QT_TR_NOOP(
            "Clips the norm of the all-reduced gradient under sync, and of each rank's own gradient under Local SGD"))
        .greaterThan(0)
        .withWords({"off"});
    add("ddp.lr_scale_ratio", Number, Cold, QT_TR_NOOP("Learning-rate scaling"),
        QT_TR_NOOP("The learning rate is multiplied by 1 + this x (replicas - 1), so 1 gives linear scaling"))
        .atLeast(0)
        .defaultsTo(0);
}

void FieldTable::addOuterOptimizer() {
    beginAdvancedSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Outer optimiser"), engineWorkloads_);
    add("ddp.outer.type", Choice, Cold, QT_TR_NOOP("Outer optimiser"),
        QT_TR_NOOP("Treats each round's change of the averaged weights as a gradient, and applies momentum to it, as "
                   "SlowMo and DiLoCo do"))
        .withWords({"none", "slowmo", "diloco"})
        .defaultsTo("none")
        .onlyWhen("ddp.policy", localSgdPolicyNames());
    add("ddp.outer.lr", Number, Hot, QT_TR_NOOP("Outer learning rate"),
        QT_TR_NOOP("By default 1 for slowmo, 0.7 for diloco"))
        .greaterThan(0)
        .onlyWhen("ddp.outer.type", {"slowmo", "diloco"});
    add("ddp.outer.momentum", Number, Hot, QT_TR_NOOP("Outer momentum"),
        QT_TR_NOOP("By default 0.5 for slowmo, 0.9 for diloco"))
        .atLeast(0)
        .lessThan(1)
        .onlyWhen("ddp.outer.type", {"slowmo", "diloco"});
}

void FieldTable::addTransport() {
    beginAdvancedSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Transport"), engineWorkloads_);
    add("ddp.backend", Choice, Warm, QT_TR_NOOP("Backend"),
        QT_TR_NOOP("auto is NCCL if every rank has its own GPU. cpu is Gloo, through host memory, for any devices"))
        .withWords({"auto", "nccl", "cpu"})
        .withAlias("gloo", "cpu")
        .defaultsTo("auto");
    add("ddp.compression", Choice, Warm, QT_TR_NOOP("Compression"),
        QT_TR_NOOP("Sends 16 bits a value, and adds the rounding error to the next all-reduce"))
        .withWords({"none", "bf16", "fp16"})
        .defaultsTo("none");
    add("ddp.mode", Text, Warm, QT_TR_NOOP("Mode"),
        QT_TR_NOOP("A shorthand for backend and policy, such as sync, nccl-sync or cpu-cadence. solo-N makes rank N "
                   "train alone"));
}

void FieldTable::addLoadBalancing() {
    beginAdvancedSection(QT_TR_NOOP("Averaging"), QT_TR_NOOP("Load balancing"), engineWorkloads_);
    add("ddp.progressive", Flag, Warm, QT_TR_NOOP("Adaptive shares"),
        QT_TR_NOOP("Keeps adjusting each rank's share of the samples to its measured speed. auto is on, unless the "
                   "policy is sync or the shares are fixed"))
        .withWords({"auto"})
        .defaultsTo("auto");
    add("ddp.speed_hint.slow_rank", Integer, Warm, QT_TR_NOOP("Slow rank"),
        QT_TR_NOOP("A rank that you know to be slow. It gets a smaller share until the speeds have been measured"))
        .atLeast(0);
    add("ddp.speed_hint.ratio", Number, Warm, QT_TR_NOOP("Speed ratio"),
        QT_TR_NOOP("How many times as fast as the slow rank the other ranks are"))
        .atLeast(1)
        .atMost(1e9);
    add("ddp.max_batch_diff", Integer, Hot, QT_TR_NOOP("Largest lead"),
        QT_TR_NOOP("How many more batches than the slowest rank any rank may train in a round"))
        .atLeast(0)
        .onlyWhen("ddp.policy", localSgdPolicyNames());
    add("ddp.snapshot_timeout", Number, Hot, QT_TR_NOOP("Late after"),
        QT_TR_NOOP("A rank that keeps the others waiting this long is reported as late"))
        .greaterThan(0)
        .defaultsTo(5)
        .inUnit(QT_TR_NOOP("seconds"));
}

} // namespace paceline
