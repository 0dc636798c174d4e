#pragma once

#include "core/runs/series/run_data.h"

namespace paceline {

/// Something that is wrong with a run, and what to do about it. docs/diagnosis.md has the rules.
struct Diagnosis {
    QString kind = {};    ///< straggler, data, link, drift, blow_up or hang.
    Message finding = {}; ///< One sentence with its evidence.
    Message remedy = {};  ///< One sentence: what to change.
    QString setting = {}; ///< A key of the field table, such as ddp.policy; empty if none applies.
    QString value = {};   ///< To propose for it, as typed; may be empty.
    std::optional<int> rank = {};
    /// On the run's clock: a stretch of the timeline that shows it well. That of a hang that lasts ends after the
    /// spans.
    double from = 0;
    double to = 0;
    qint64 step = 0;
    bool severe = false; ///< The run has failed of it, stands still, or trains to no purpose.
    QString cause = {};  ///< Tells the findings of one kind apart, for programs.
    bool past = false;   ///< The run has got over it.
    int attempt = 0;

    /// The finding and the remedy, in the user's language.
    [[nodiscard]] QString text() const;
    /// An entry of `diagnosis` in `status --json`.
    [[nodiscard]] QJsonObject toJson() const;
};

/// The most important first, and at most one of each kind. Its cost follows the number of ranks, not the run's length.
std::vector<Diagnosis> diagnose(const RunData& data);

} // namespace paceline
