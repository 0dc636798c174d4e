#include "core/runfile/validation/fine_tune_rules.h"

#include "core/support/files.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace paceline {
namespace {

/// A folder wins over a name on the hub, as it does in `from_pretrained`. Its path is made absolute.
void resolvePretrainedModel(RuleContext& rules) {
    static const QRegularExpression hubName(R"(\A(\w[\w.-]*/)?\w[\w.-]*\z)");
    const QString key = "workload.fine_tune.model";
    const QString written = rules.settings.workload.fineTune.model;
    const QString folder = resolvePath(written, rules.folder);
    if (QFileInfo(folder).isDir()) {
        rules.set(key, folder);
        if (!QFileInfo::exists(folder + "/config.json")) {
            rules.reportError(key, message("no_model", "%1 has no config.json. Give the folder that save_pretrained "
                                                       "wrote for a whole model.")
                                       .arg(folder));
        }
        if (rules.isGiven("workload.fine_tune.revision")) {
            rules.warn("workload.fine_tune.revision", message("no_use", "This has no effect on a model in a folder."));
        }
    } else if (!written.contains(hubName)) {
        rules.reportError(key, message("no_model", "There is no folder %1. Give a folder, or a name on the hub such as "
                                                   "HuggingFaceTB/SmolLM2-135M-Instruct.")
                                   .arg(folder));
    }
}

void checkFineTuneHasData(RuleContext& rules) {
    const auto hasOwnData = [](const HostSpec& host) { return !host.dataRoot.isEmpty(); };
    if (!rules.isGiven("workload.dataset.root") && !std::ranges::all_of(rules.hostsOrThisMachine(), hasOwnData)) {
        rules.reportError("workload.dataset.root",
                          message("missing", "This is needed: give a JSONL, JSON, CSV or Parquet file, or a folder "
                                             "of such files."));
    }
}

/// Where the Trainer of `transformers` has a default, this takes the same, so that users' experience carries over.
void fillFineTuneDefaults(RuleContext& rules) {
    constexpr double loraLr = 2e-4;
    constexpr double fullLr = 2e-5;
    constexpr int epochs = 3;
    constexpr int globalBatchSize = 16;
    const auto setUnlessGiven = [&](const QString& key, const QJsonValue& value) {
        if (!rules.isGiven(key)) {
            rules.set(key, value);
        }
    };
    const bool isLora = rules.settings.workload.fineTune.method == FineTuneMethod::Lora;
    setUnlessGiven("training.lr", isLora ? loraLr : fullLr);
    const YamlNode* scheduler = rules.root.find({"training", "scheduler"});
    const bool namesScheduleDirectly = scheduler != nullptr && scheduler->isScalar(); // As in `scheduler: constant`.
    if (!namesScheduleDirectly) {
        setUnlessGiven("training.scheduler.type", "linear");
    }
    setUnlessGiven("training.optimizer.weight_decay", 0);
    setUnlessGiven("training.precision", "auto");
    setUnlessGiven("training.frozen_weights", "rebuild");
    setUnlessGiven("training.keep_checkpoints", 1); // With its optimiser, a checkpoint is three times the adapter.
    setUnlessGiven("ddp.max_grad_norm", 1);
    if (!rules.isGiven("training.steps")) {
        setUnlessGiven("training.epochs", epochs);
    }
    // The batch doesn't grow with the number of ranks, so adding a machine doesn't change what is learnt.
    if (!rules.isGiven("training.batch_size")) {
        setUnlessGiven("training.global_batch_size", globalBatchSize);
    }
    if (!rules.isGiven("ddp.partition_ratios") && !rules.settings.ddp.progressive.has_value()) {
        rules.set("ddp.progressive", true);
    }
}

} // namespace

void checkFineTune(RuleContext& rules) {
    resolvePretrainedModel(rules);
    checkFineTuneHasData(rules);
    fillFineTuneDefaults(rules);
}

} // namespace paceline
