#include "core/supervisor/host/host_runner.h"

#include "core/hosts/host_failure.h"
#include "core/support/files.h"
#include "core/support/wording.h"

namespace paceline {
namespace {

using namespace std::chrono_literals;

constexpr auto reconnectionPause = 1s;

} // namespace

HostRunner::HostRunner(Attempt& attempt, int index, const HostSpec& spec, std::function<void()> onNews)
    : attempt_(attempt), setup_(attempt, index, spec), onNews_(std::move(onNews)),
      hostJournal_(toPath(attempt.run.hostFile(attempt.number, index, "journal"))),
      thread_(QThread::create([this] { runThread(); })) {
    thread_->start();
}

HostRunner::~HostRunner() {
    {
        const std::lock_guard lock(mutex_);
        closing_ = true;
    }
    wake_.notify_one();
    thread_->wait();
}

void HostRunner::enqueue(std::packaged_task<void()> task) {
    const std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    hasUrgentWork_ = true;
    wake_.notify_one();
}

/// Throws a task's error again, with the host's name. A broken connection is dropped, so the next task makes a new one.
void HostRunner::failTask(const std::exception& error) {
    if (reasonOf(error).code == "link_lost") {
        agent_.reset();
    }
    throw HostFailure(name(), reasonOf(error));
}

void HostRunner::direct(const HostDirective& directive) {
    const std::lock_guard lock(mutex_);
    const auto hasWork = [](const HostDirective& given) { return !given.incarnations.empty() || given.relay; };
    if (!hasWork(directive_) && hasWork(directive)) {
        sinceLastPoll_.start();
        following_ = true;
    }
    if (directive != directive_) {
        directive_ = directive;
        hasUrgentWork_ = true;
        wake_.notify_one();
    }
}

/// Returns the newest directive, which the caller must then send. From here on, only a waiting task is still urgent.
HostDirective HostRunner::takeDirective() {
    const std::lock_guard lock(mutex_);
    hasUrgentWork_ = !tasks_.empty();
    return directive_;
}

double HostRunner::silenceSeconds() {
    const std::lock_guard lock(mutex_);
    return sinceLastPoll_.isValid() ? static_cast<double>(sinceLastPoll_.elapsed()) / 1000 : 0;
}

std::optional<Message> HostRunner::localError() {
    const std::lock_guard lock(mutex_);
    return localError_;
}

/// The main loop of the host's thread. Tasks come before following the host.
void HostRunner::runThread() {
    std::unique_lock lock(mutex_);
    while (!closing_) {
        if (!tasks_.empty()) {
            std::packaged_task<void()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
            lock.lock();
        } else if (following_) {
            lock.unlock();
            follow();
            lock.lock();
            wake_.wait_for(lock, connected_ ? 0s : reconnectionPause, [this] { return closing_; });
        } else {
            wake_.wait(lock);
        }
    }
    lock.unlock();
    agent_.reset(); // An Agent must be destroyed by the thread that made it.
}

Agent& HostRunner::agent() {
    if (!agent_) {
        if (spec().isRemote() && !following_) {
            setup_.reportActivity(message("connecting", "Connecting to %1").arg(spec().ssh));
        }
        agent_ = std::make_unique<Agent>(spec(), attempt_.access);
        sentOrder_.reset(); // The last order may have been lost with the connection, so it is sent again.
        sentRelayPeers_.reset();
    }
    return *agent_;
}

} // namespace paceline
