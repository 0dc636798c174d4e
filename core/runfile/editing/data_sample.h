#pragma once

#include "core/base/message.h"
#include "core/base/shape.h"

#include <QJsonObject>
#include <QStringList>

#include <optional>

namespace paceline {

/// The first training samples of a built-in model's data, as the files hold them.
struct DataSample {
    static constexpr int64_t mostSamples = 48;
    /// Of larger samples, only the shape is kept.
    static constexpr int64_t widestSample = 1 << 20;
    /// Of a larger table only the start is read, so its samples aren't counted.
    static constexpr size_t largestCountedTable = 32 << 20;

    /// The settings that a glimpse depends on. Empty if there is no data on this machine to look at.
    static QJsonObject sourceOf(const QJsonObject& settings);
    /// Reads files, so it is not for the window's thread. Throws a Failure.
    static DataSample take(const QJsonObject& source);

    /// The samples to train on and to validate on, after holding out `fraction` where the files have no such split.
    [[nodiscard]] std::pair<int64_t, int64_t> split(std::optional<double> fraction) const;

    QString format;
    int64_t trainSamples = 0; ///< 0 if they weren't counted.
    int64_t validationSamples = 0;
    Shape shape;
    bool bytes = false;         ///< The values are from 0 to 255.
    QStringList columns;        ///< The names of a table's inputs.
    std::vector<Message> notes; ///< What was dropped, encoded or filled in a table.
    std::vector<std::vector<float>> inputs;
    QStringList labels;
};

} // namespace paceline
