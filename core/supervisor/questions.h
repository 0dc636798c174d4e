#pragma once

#include "core/control/event_log.h"
#include "core/hosts/access.h"

#include <QDeadlineTimer>

#include <condition_variable>

namespace paceline {

/// A detached supervisor's way to the user. The question goes into the journal, where viewers see it; the answer comes
/// back through the control socket, and is written nowhere.
class Questions {
public:
    explicit Questions(EventLog& log) : log_(log) {}

    /// One at a time. It waits until `deadline`, or until `cancelled`.
    std::optional<QString> ask(const Question& question, QDeadlineTimer deadline, const std::atomic<bool>& cancelled);
    void answer(const QString& id, const std::optional<QString>& given);
    /// The user has asked for a login anew.
    void forgetRefusal();

private:
    EventLog& log_;
    std::mutex mutex_;
    std::condition_variable answered_;
    QString open_;
    std::optional<QString> answer_;
    QDeadlineTimer quiet_; ///< A user who has declined isn't asked again at once.
};

/// The question of a journal's `question` event.
Question questionOf(const QJsonObject& event);

} // namespace paceline
