#pragma once

// Finds out from a run's journals why it is slow or broken. docs/diagnosis.md describes the rules for users.

#include "core/runs/series/run_data.h"

#include <QJsonObject>

namespace paceline {

/// One thing that is wrong with a run: what was found, where it can be seen in the timeline, and what to do about it.
struct Diagnosis {
    QString kind = {};            ///< The rule that found it: hang, blow_up, drift, straggler, data or link.
    QString cause = {};           ///< A word by which programs can tell the findings of one kind apart.
    std::optional<int> rank = {}; ///< The rank that is to blame, if there is one.
    bool severe = false;          ///< The problem has made the run fail or hang, or makes its training useless.
    bool past = false;            ///< The run has recovered from the problem.

    Message finding = {}; ///< What is wrong, with the figures that show it.
    Message remedy = {};  ///< What the user should do.
    QString setting = {}; ///< The key of the setting to change, such as ddp.policy. It is empty if none would help.
    QString value = {};   ///< The value to give that setting, as `--set` takes it. It may be empty.

    // The place in the run that shows the problem well.
    int attempt = 0;
    qint64 step = 0;
    double from = 0; ///< The start of an interval of the timeline, in seconds on the run's clock.
    double to = 0;   ///< The end of that interval. While a hang lasts, it lies after the last recorded span.

    /// The finding and the remedy, in the user's language.
    [[nodiscard]] QString text() const;
    /// An entry of `diagnosis` in `status --json`.
    [[nodiscard]] QJsonObject toJson() const;
};

/// Applies all rules, each of which gives at most one diagnosis. Severe diagnoses come first, and past ones last.
///
/// The cost grows with the number of ranks but not with the run's length, so the window can call this every second.
std::vector<Diagnosis> diagnose(const RunData& data);

} // namespace paceline
