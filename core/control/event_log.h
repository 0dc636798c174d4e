#pragma once

#include "core/runs/state/run_state.h"

#include <mutex>

namespace paceline {

/// The supervisor's journal, for whoever holds the run's lock. Safe on any thread.
class EventLog {
public:
    /// `clockOrigin` is the Unix time at which the run's clock read zero.
    EventLog(const RunDirectory& run, double clockOrigin);

    void add(const QString& type, QJsonObject fields = {});
    void addIncident(const Incident& incident) { add("incident", incident.toJson()); }
    [[nodiscard]] double clockOrigin() const { return clockOrigin_; }

private:
    std::mutex mutex_;
    JournalAppender file_;
    double clockOrigin_;
};

} // namespace paceline
