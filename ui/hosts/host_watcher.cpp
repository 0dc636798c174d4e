#include "ui/hosts/host_watcher.h"

#include "core/hosts/agent.h"
#include "core/hosts/runtime_setup.h"

namespace paceline {
namespace {

/// A host counts as silent when no load sample has come for this long.
constexpr std::chrono::seconds hostSilenceTimeout{6};
constexpr std::chrono::seconds hostReconnectDelay{30};
/// The first load sample is short, so that a card soon shows values.
constexpr double firstLoadSampleSeconds = 0.2;
constexpr double loadSampleSeconds = 1;

} // namespace

HostWatcher::HostWatcher(QWidget* window, SavedHost host) : host_(std::move(host)), task_(window) {
    silenceTimer_.setSingleShot(true);
    silenceTimer_.setInterval(hostSilenceTimeout);
    reconnectTimer_.setSingleShot(true);
    reconnectTimer_.setInterval(hostReconnectDelay);
    connect(&silenceTimer_, &QTimer::timeout, this, [this] { setState(HostStatus::State::Silent, status_.note); });
    connect(&reconnectTimer_, &QTimer::timeout, this, [this] { startConnection(Dialogs::Forbidden); });
}

Ask HostWatcher::rememberedAnswers() const {
    return [keyring = keyring_](const Question& question) {
        return keyring->answer(question, [](const Question&) { return std::nullopt; });
    };
}

void HostWatcher::setWatched(bool watched) {
    if (watched == isWatched_) {
        return;
    }
    isWatched_ = watched;
    if (status_.state == HostStatus::State::Installing || status_.state == HostStatus::State::NeedsLogin) {
        return;
    }
    if (watched) {
        startConnection(Dialogs::Forbidden);
    } else {
        task_.abandon();
        setState(HostStatus::State::Idle);
    }
}

void HostWatcher::setVisibleDevices(const std::optional<QString>& visibleDevices) {
    if (visibleDevices == machineRequest_.visibleDevices) {
        return;
    }
    machineRequest_.visibleDevices = visibleDevices;
    status_.machine.reset(); // Its GPUs have the old numbers.
    using enum HostStatus::State;
    if (status_.state == Connecting || status_.state == Online || status_.state == Silent) {
        startConnection(Dialogs::Forbidden);
    }
}

void HostWatcher::retryIfFailed() {
    if (status_.state != HostStatus::State::NeedsLogin && status_.state != HostStatus::State::Failed) {
        return;
    }
    if (isWatched_) {
        startConnection(Dialogs::Forbidden);
    } else {
        setState(HostStatus::State::Idle);
    }
}

void HostWatcher::connectNow() {
    isWatched_ = true;
    startConnection(Dialogs::Allowed);
}

void HostWatcher::startConnection(Dialogs dialogs) {
    setState(HostStatus::State::Connecting);
    const auto hasUnansweredQuestion = std::make_shared<std::atomic<bool>>(false);
    const auto work = [this, host = host_, machineRequest = machineRequest_, keyring = keyring_, dialogs,
                       hasUnansweredQuestion](DetachedTask::Context& context) {
        const Ask askUser = [&](const Question& question) {
            std::optional<QString> answer = dialogs == Dialogs::Allowed ? context.ask(question) : std::nullopt;
            *hasUnansweredQuestion = !answer;
            return answer;
        };
        const Ask ask = [&](const Question& question) { return keyring->answer(question, askUser); };
        Agent agent(host.spec(), {.cancelled = context.cancelled, .sshConfig = host.sshConfig, .ask = ask});
        *hasUnansweredQuestion = false; // The login has worked, so a later failure has another cause.
        pollAgent(agent, machineRequest, host.python, context, this);
    };
    task_.start(work, [this, hasUnansweredQuestion](const std::optional<Message>& failure) {
        onConnectionEnded(failure, *hasUnansweredQuestion);
    });
}

void HostWatcher::pollAgent(Agent& agent, const MachineRequest& machineRequest, const QString& python,
                            DetachedTask::Context& context, HostWatcher* watcher) {
    const MachineFacts machine = agent.call(machineRequest);
    context.post([watcher, machine] {
        watcher->status_.machine = machine;
        Q_EMIT watcher->changed();
    });
    try {
        const RuntimeFacts runtime = agent.call(RuntimeRequest{.python = python});
        context.post([watcher, runtime] { watcher->status_.runtime = runtime; });
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost") {
            throw;
        }
        // A host without a usable PyTorch still shows its load.
        context.post([watcher, reason = failure.reason()] {
            watcher->status_.runtime.reset();
            watcher->status_.note = reason;
        });
    }
    double sampleSeconds = firstLoadSampleSeconds;
    while (!context.cancelled) {
        const MachineLoad load = agent.call(LoadRequest{.waitSeconds = sampleSeconds});
        context.post([watcher, load] { watcher->onLoadSampled(load); });
        sampleSeconds = loadSampleSeconds;
    }
}

void HostWatcher::onConnectionEnded(const std::optional<Message>& failure, bool hasUnansweredQuestion) {
    const std::string code = failure ? failure->code : std::string();
    if (hasUnansweredQuestion) {
        setState(HostStatus::State::NeedsLogin);
    } else if (code == "login_refused" || code == "host_key_unknown") {
        setState(HostStatus::State::NeedsLogin, failure);
    } else {
        setState(HostStatus::State::Failed, failure);
        if (code == "unreachable" || code == "link_lost") {
            reconnectTimer_.start();
        }
    }
}

void HostWatcher::onLoadSampled(const MachineLoad& load) {
    status_.state = HostStatus::State::Online;
    status_.load = load;
    silenceTimer_.start();
    Q_EMIT changed();
}

void HostWatcher::setState(HostStatus::State state, const std::optional<Message>& note) {
    silenceTimer_.stop();
    reconnectTimer_.stop();
    status_.state = state;
    status_.note = note;
    status_.load.reset();
    Q_EMIT changed();
}

void HostWatcher::installPyTorch() {
    setState(HostStatus::State::Installing);
    const auto work = [this, host = host_, keyring = keyring_](DetachedTask::Context& context) {
        const Ask askUser = [&](const Question& question) { return context.ask(question); };
        const Ask ask = [&](const Question& question) { return keyring->answer(question, askUser); };
        const auto showActivity = [&](const Message& activity) {
            context.post([this, activity] { setState(HostStatus::State::Installing, activity); });
        };
        installRuntime(host.spec(), {.cancelled = context.cancelled, .sshConfig = host.sshConfig, .ask = ask},
                       showActivity);
    };
    task_.start(work, [this](const std::optional<Message>& failure) {
        setState(failure ? HostStatus::State::Failed : HostStatus::State::Idle, failure);
        if (!failure && isWatched_) {
            startConnection(Dialogs::Forbidden);
        }
    });
}

} // namespace paceline
