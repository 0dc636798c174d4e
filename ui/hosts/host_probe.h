#pragma once

#include "core/hosts/saved_hosts.h"
#include "ui/widgets/detached_task.h"

#include <QTimer>

namespace paceline {

/// What is known of a host. Each object is as its agent gave it, and empty until it has.
struct HostStatus {
    enum class State : uint8_t { Idle, Connecting, Online, Silent, NeedsLogin, Failed, Installing };

    State state = State::Idle;
    QJsonObject machine = {};
    QJsonObject runtime = {};
    QJsonObject load = {};
    std::optional<Message> note = {}; ///< Why it failed, or has no PyTorch; or what is being installed.
};

/// Follows one host's facts and load. It puts a login's questions only when the user has asked for the connection.
class HostProbe : public QObject {
    Q_OBJECT

public:
    HostProbe(QWidget* window, SavedHost host);

    [[nodiscard]] const SavedHost& host() const { return host_; }
    [[nodiscard]] const HostStatus& status() const { return status_; }
    /// Answers a login with what the user has typed for this host, and asks nothing. For any thread.
    [[nodiscard]] Ask knownAnswers() const;

    /// Connects quietly, or hangs up. A login that was refused isn't tried again, and an installation goes on.
    void setWatched(bool watched);
    /// A login has worked elsewhere, so one that failed here is worth another quiet try.
    void reconsider();
    /// At the user's request.
    void connectNow();
    void installPyTorch();

Q_SIGNALS:
    void changed();

private:
    void start(bool mayAsk);
    void enter(HostStatus::State state, const std::optional<Message>& note);
    void takeLoad(const QJsonObject& load);

    SavedHost host_;
    HostStatus status_;
    bool watched_ = false;
    std::shared_ptr<Keyring> keyring_ = std::make_shared<Keyring>();
    QTimer silence_;
    QTimer retry_;
    DetachedTask task_;
};

} // namespace paceline
