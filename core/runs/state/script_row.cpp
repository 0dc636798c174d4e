#include "core/runs/state/script_row.h"

#include "core/support/json_codec.h"

#include <algorithm>

namespace paceline {
namespace {

/// The object with which a row may end.
struct ScriptRowDetails {
    int optimizer = 1;
    std::optional<double> lossWeight = {};
    QJsonArray otherSteps = {};
    DdpWrapping wrapping = DdpWrapping::None;

    static void fields(auto& self, auto& field) {
        field("optimizer", self.optimizer);
        field("weight", self.lossWeight);
        field("others", self.otherSteps);
        field("wrapping", self.wrapping);
    }
};

/// JSON has no NaN or infinity, so the probe writes them as text.
std::optional<double> parseProbeNumber(const QJsonValue& value) {
    if (value.isString()) {
        return value.toString().toDouble();
    }
    if (value.isDouble()) {
        return value.toDouble();
    }
    return std::nullopt;
}

OptimizerStep parseOtherOptimizerStep(const QJsonValue& list) {
    enum Column : uint8_t { Optimizer, Samples, Loss, LearningRate };
    return {.optimizer = list[Optimizer].toInt(),
            .lossWeight = std::max(1.0, list[Samples].toDouble()),
            .loss = parseProbeNumber(list[Loss]),
            .learningRate = parseProbeNumber(list[LearningRate])};
}

} // namespace

Message remedyFor(DdpWrapping wrapping) {
    switch (wrapping) {
    case DdpWrapping::Partial:
        return message("replicas_differ", "The optimiser has parameters that DistributedDataParallel doesn't average. "
                                          "Unless that is meant, add or unfreeze them before the model is wrapped.");
    case DdpWrapping::Uncalled:
        return message("replicas_differ", "The script never calls its DistributedDataParallel wrapper. Call that in "
                                          "place of the model inside it.");
    case DdpWrapping::NoSync:
        return message("replicas_differ", "The last forward pass before the optimiser's step ran under no_sync(). "
                                          "Unless that is meant, run it outside no_sync().");
    case DdpWrapping::Whole:
        return message("replicas_differ",
                       "DistributedDataParallel averages the gradients, so look for code that changes weights, "
                       "gradients or the optimiser differently on each rank.");
    case DdpWrapping::None:
        break;
    }
    return message("replicas_differ",
                   "Unless that is meant, wrap the model in DistributedDataParallel, and call the wrapper.");
}

ScriptRow parseScriptRow(const QJsonValue& row) {
    enum Column : uint8_t { End, Seconds, Samples, Loss, LearningRate, Weights, Details };
    const auto details = fromJson<ScriptRowDetails>(row[Details]);
    std::vector<OptimizerStep> otherSteps;
    for (const QJsonValue other : details.otherSteps) {
        otherSteps.push_back(parseOtherOptimizerStep(other));
    }
    const OptimizerStep mainStep{.optimizer = details.optimizer,
                                 .lossWeight = details.lossWeight.value_or(std::max(1.0, row[Samples].toDouble())),
                                 .loss = parseProbeNumber(row[Loss]),
                                 .learningRate = parseProbeNumber(row[LearningRate])};
    return {.endSeconds = row[End].toDouble(),
            .trainSeconds = row[Seconds].toDouble(),
            .samples = row[Samples].toInteger(),
            .mainStep = mainStep,
            .otherSteps = std::move(otherSteps),
            .sampledWeights = QByteArray::fromBase64(row[Weights].toString().toLatin1()),
            .wrapping = details.wrapping};
}

} // namespace paceline
