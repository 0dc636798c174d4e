#pragma once

#include "core/base/message.h"

#include <QByteArray>
#include <QJsonValue>

#include <cstdint>
#include <optional>
#include <vector>

namespace paceline {

/// How a script uses DistributedDataParallel for the parameters that it trains.
enum class Wrapping : uint8_t { None, Partial, Uncalled, NoSync, Whole };

/// What to check if the ranks' weights differ although the script does that.
Message remedyFor(Wrapping wrapping);

/// One step of one of a script's optimisers, on one rank.
struct OptimizerStep {
    int optimizer = 1;
    double weight = 1; ///< In the mean over the ranks.
    std::optional<double> loss;
    std::optional<double> rate;
};

/// A row of a `steps` event, as docs/formats.md describes it.
struct ScriptRow {
    static ScriptRow fromJson(const QJsonValue& row);

    double end = 0;
    double seconds = 0;
    qint64 samples = 0;
    OptimizerStep own;
    std::vector<OptimizerStep> others; ///< Those since the step before, to which they belong.
    QByteArray weights;
    Wrapping wrapping = Wrapping::None;
};

} // namespace paceline
