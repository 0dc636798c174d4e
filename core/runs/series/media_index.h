#pragma once

// Finds the texts and images of `paceline.log_text` and `paceline.log_image` in a run's journals.
//
// Only their places are kept in memory. Whoever shows one reads it from the journal again.

#include "core/runs/state/run_reader.h"

#include <QHash>

#include <functional>

namespace paceline {

/// Where one text or image is stored.
struct MediaPlace {
    int attempt = 0;
    int rank = 0;
    JournalRange block = {};
    size_t eventIndex = 0; ///< It counts the events of the block.
    bool isImage = false;

    bool operator==(const MediaPlace&) const = default;
};

/// What was logged under one name.
struct MediaSeries {
    QString name = {};
    std::map<qint64, MediaPlace> byStep = {};
};

/// The places of all texts and images of a run.
class MediaIndex {
public:
    /// Gives the last step of an attempt that no later attempt has thrown away, or nothing if all are kept.
    using LastKeptStep = std::function<std::optional<qint64>(int attempt)>;

    void apply(const JournalUpdate& journal);

    /// The names come in the order in which they were first read. At each step, the latest attempt wins, then its
    /// lowest rank, and then that rank's last call.
    [[nodiscard]] std::vector<MediaSeries> series(const LastKeptStep& lastKeptStep) const;
    /// It grows with each text or image that is read.
    [[nodiscard]] size_t revision() const { return revision_; }

private:
    QStringList names_;
    /// By name, then by attempt, and then by step.
    QHash<QString, std::map<int, std::map<qint64, MediaPlace>>> places_;
    size_t revision_ = 0;
};

/// Throws a Failure if the journal no longer has the event.
MediaEvent readMedia(const RunDirectory& run, const MediaPlace& place);

} // namespace paceline
