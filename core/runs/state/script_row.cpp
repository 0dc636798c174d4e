#include "core/runs/state/script_row.h"

#include <QJsonArray>
#include <QStringList>

#include <algorithm>

namespace paceline {
namespace {

/// JSON has no NaN or infinity, so they come as text.
std::optional<double> numberOf(const QJsonValue& value) {
    return value.isString()   ? value.toString().toDouble()
           : value.isDouble() ? std::optional(value.toDouble())
                              : std::nullopt;
}

} // namespace

Message remedyFor(Wrapping wrapping) {
    switch (wrapping) {
    case Wrapping::Partial:
        return message("replicas_differ", "The optimiser has parameters that DistributedDataParallel doesn't average. "
                                          "Unless that is meant, add or unfreeze them before the model is wrapped.");
    case Wrapping::Uncalled:
        return message("replicas_differ", "The script never calls its DistributedDataParallel wrapper. Call that in "
                                          "place of the model inside it.");
    case Wrapping::NoSync:
        return message("replicas_differ", "The last forward pass before the optimiser's step ran under no_sync(). "
                                          "Unless that is meant, run it outside no_sync().");
    case Wrapping::Whole:
        return message("replicas_differ",
                       "DistributedDataParallel averages the gradients, so look for code that changes weights, "
                       "gradients or the optimiser differently on each rank.");
    case Wrapping::None:
        break;
    }
    return message("replicas_differ",
                   "Unless that is meant, wrap the model in DistributedDataParallel, and call the wrapper.");
}

ScriptRow ScriptRow::fromJson(const QJsonValue& row) {
    static const QStringList wrappings = {"none", "partial", "uncalled", "no_sync", "whole"};
    const QJsonValue details = row[6];
    std::vector<OptimizerStep> others;
    for (const QJsonValue other : details["others"].toArray()) {
        others.push_back(
            {other[0].toInt(), std::max(1.0, other[1].toDouble()), numberOf(other[2]), numberOf(other[3])});
    }
    return {row[0].toDouble(),
            row[1].toDouble(),
            row[2].toInteger(),
            {details["optimizer"].toInt(1), details["weight"].toDouble(std::max(1.0, row[2].toDouble())),
             numberOf(row[3]), numberOf(row[4])},
            std::move(others),
            QByteArray::fromBase64(row[5].toString().toLatin1()),
            static_cast<Wrapping>(std::max<qsizetype>(0, wrappings.indexOf(details["wrapping"].toString())))};
}

} // namespace paceline
