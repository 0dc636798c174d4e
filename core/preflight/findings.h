#pragma once

// The lines of a preflight's report: what passed, what deserves a warning, and what would make a launch fail.

#include "core/preflight/prediction.h"

namespace paceline {

/// The result of one check, on one host or for the whole run.
struct Finding {
    /// What was checked. A host's findings are listed in this order.
    enum class Topic : uint8_t { Login, PyTorch, Packages, Devices, Disk, Data, Clock, Network, Workload };
    enum class Level : uint8_t { Good, Warning, Error };

    QString host = {}; ///< It is empty if the finding is about the whole run.
    Topic topic = Topic::Workload;
    Message text = {};
    Level level = Level::Good;
    QString log = {}; ///< The end of the log of a rank that failed.
};

// `check --json` prints these words, and topicText() and levelText() translate them.
constexpr auto spellings(Finding::Topic /*tag*/) {
    return std::array{QT_TRANSLATE_NOOP("Topic", "login"),    QT_TRANSLATE_NOOP("Topic", "pytorch"),
                      QT_TRANSLATE_NOOP("Topic", "packages"), QT_TRANSLATE_NOOP("Topic", "devices"),
                      QT_TRANSLATE_NOOP("Topic", "disk"),     QT_TRANSLATE_NOOP("Topic", "data"),
                      QT_TRANSLATE_NOOP("Topic", "clock"),    QT_TRANSLATE_NOOP("Topic", "network"),
                      QT_TRANSLATE_NOOP("Topic", "workload")};
}
constexpr auto spellings(Finding::Level /*tag*/) {
    return std::array{QT_TRANSLATE_NOOP("Topic", "ok"), QT_TRANSLATE_NOOP("Topic", "warning"),
                      QT_TRANSLATE_NOOP("Topic", "failed")};
}

/// Turns a trial's incidents and measurements into findings. They come host by host, in the order of `cluster.hosts`,
/// and the findings about the whole run come last.
QList<Finding> collectFindings(const TrialRecord& record, const Prediction& prediction);

/// The topic's name in the user's language.
QString topicText(Finding::Topic topic);
/// The word ok, warning or failed, in the user's language.
QString levelText(Finding::Level level);

} // namespace paceline
