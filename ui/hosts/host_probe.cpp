#include "ui/hosts/host_probe.h"

#include "core/hosts/runtime_setup.h"

namespace paceline {

using ProbeState = HostStatus::State;

HostProbe::HostProbe(QWidget* window, SavedHost host) : host_(std::move(host)), task_(window) {
    silence_.setSingleShot(true);
    silence_.setInterval(std::chrono::seconds(6));
    retry_.setSingleShot(true);
    retry_.setInterval(std::chrono::seconds(30));
    connect(&silence_, &QTimer::timeout, this, [this] { enter(ProbeState::Silent, status_.note); });
    connect(&retry_, &QTimer::timeout, this, [this] { start(false); });
}

Ask HostProbe::knownAnswers() const {
    return [keyring = keyring_](const Question& question) {
        return keyring->answer(question, [](const Question&) { return std::nullopt; });
    };
}

void HostProbe::setWatched(bool watched) {
    if (std::exchange(watched_, watched) == watched || status_.state == ProbeState::Installing ||
        status_.state == ProbeState::NeedsLogin) {
        return;
    }
    if (watched) {
        start(false);
    } else {
        task_.abandon();
        enter(ProbeState::Idle, {});
    }
}

void HostProbe::reconsider() {
    if (status_.state == ProbeState::NeedsLogin || status_.state == ProbeState::Failed) {
        watched_ ? start(false) : enter(ProbeState::Idle, {});
    }
}

void HostProbe::connectNow() {
    watched_ = true;
    start(true);
}

/// Figures that are no longer fresh are dropped.
void HostProbe::enter(ProbeState state, const std::optional<Message>& note) {
    silence_.stop();
    retry_.stop();
    status_.state = state;
    status_.note = note;
    status_.load = {};
    Q_EMIT changed();
}

void HostProbe::takeLoad(const QJsonObject& load) {
    status_.state = ProbeState::Online;
    status_.load = load;
    silence_.start();
    Q_EMIT changed();
}

void HostProbe::start(bool mayAsk) {
    enter(ProbeState::Connecting, {});
    const auto unanswered = std::make_shared<std::atomic<bool>>(false);
    const auto watch = [this, host = host_, keyring = keyring_, mayAsk, unanswered](DetachedTask::Line& line) {
        const Ask ask = [&](const Question& question) {
            std::optional<QString> given = mayAsk ? line.ask(question) : std::nullopt;
            *unanswered = !given;
            return given;
        };
        Agent agent(host.entry(), {line.cancelled, host.sshConfig,
                                   [&](const Question& question) { return keyring->answer(question, ask); }});
        *unanswered = false;
        line.post([this, machine = agent.call("machine").fields] {
            status_.machine = machine;
            Q_EMIT changed();
        });
        try {
            line.post([this, runtime = agent.call("runtime", {{"python", host.python}}).fields] {
                status_.runtime = runtime;
            });
        } catch (const Failure& failure) {
            if (failure.reason().code == "link_lost") {
                throw;
            }
            line.post([this, reason = failure.reason()] {
                status_.runtime = {};
                status_.note = reason;
            });
        }
        for (double seconds = 0.2; !line.cancelled; seconds = 1) {
            line.post([this, load = agent.call("load", {{"seconds", seconds}}).fields] { takeLoad(load); });
        }
    };
    task_.start(watch, [this, unanswered](const std::optional<Message>& failure) {
        const std::string code = failure ? failure->code : std::string();
        if (*unanswered) {
            enter(ProbeState::NeedsLogin, {});
        } else if (code == "login_refused" || code == "host_key_unknown") {
            enter(ProbeState::NeedsLogin, failure);
        } else {
            enter(ProbeState::Failed, failure);
            if (code == "unreachable" || code == "link_lost") {
                retry_.start();
            }
        }
    });
}

void HostProbe::installPyTorch() {
    enter(ProbeState::Installing, {});
    const auto install = [this, host = host_, keyring = keyring_](DetachedTask::Line& line) {
        const Ask ask = [&](const Question& question) {
            return keyring->answer(question, [&](const Question& asked) { return line.ask(asked); });
        };
        installRuntime(host.entry(), {line.cancelled, host.sshConfig, ask}, [&](const Message& activity) {
            line.post([this, activity] { enter(ProbeState::Installing, activity); });
        });
    };
    task_.start(install, [this](const std::optional<Message>& failure) {
        enter(failure ? ProbeState::Failed : ProbeState::Idle, failure);
        if (!failure && watched_) {
            start(false);
        }
    });
}

} // namespace paceline
