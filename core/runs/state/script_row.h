#pragma once

// The record that the probe writes for each optimiser step of a script. docs/formats.md describes how it is stored.

#include "core/base/message.h"

#include <QByteArray>
#include <QJsonValue>

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// How a script uses DistributedDataParallel for the parameters that it trains.
enum class DdpWrapping : uint8_t {
    None,     ///< The model is not wrapped.
    Partial,  ///< The optimiser has parameters that the wrapper lacks.
    Uncalled, ///< The script calls the inner model, and never the wrapper.
    NoSync,   ///< The last forward pass before the step ran under no_sync().
    Whole,    ///< The wrapper averages all gradients.
};
constexpr auto spellings(DdpWrapping /*tag*/) {
    return std::array{"none", "partial", "uncalled", "no_sync", "whole"};
}

/// Advice for a script whose ranks have different weights, given how it uses DistributedDataParallel.
Message remedyFor(DdpWrapping wrapping);

/// One step of one of a script's optimisers, on one rank.
struct OptimizerStep {
    int optimizer = 1;     ///< Optimisers count from 1.
    double lossWeight = 1; ///< The weight of `loss` in the mean over the ranks.
    std::optional<double> loss = {};
    std::optional<double> learningRate = {};
};

/// One row of a ScriptStepsEvent: one training step on one rank.
struct ScriptRow {
    double endSeconds = 0;   ///< When the step ended, on the run's clock.
    double trainSeconds = 0; ///< How long the step took, without any evaluation in it.
    qint64 samples = 0;
    OptimizerStep mainStep = {}; ///< The optimiser step that the run counts.
    /// The steps that other optimisers took since the row before. They are charted at that earlier row's step.
    std::vector<OptimizerStep> otherSteps = {};
    QByteArray sampledWeights = {}; ///< Some of the model's weights, as little-endian floats. Most rows have none.
    DdpWrapping wrapping = DdpWrapping::None; ///< It is known only in a row that has sampled weights.
};

ScriptRow parseScriptRow(const QJsonValue& row);

} // namespace paceline
