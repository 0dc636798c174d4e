#include "core/supervisor/host_runner.h"

#include "core/hosts/layout.h"
#include "core/supervisor/mirror.h"
#include "core/support/files.h"
#include "core/support/wording.h"

#include <QDeadlineTimer>
#include <QFileInfo>
#include <QJsonDocument>
#include <QScopeGuard>

namespace paceline {
namespace {

using namespace std::chrono_literals;

constexpr double pollSeconds = 0.2;
constexpr auto reconnectionPause = 1s;

} // namespace

HostRunner::HostRunner(Attempt& attempt, int index, const QJsonObject& entry, std::function<void()> onNews)
    : attempt_(attempt), setup_(attempt, index, entry), onNews_(std::move(onNews)),
      hostJournal_(toPath(attempt.run.hostFile(attempt.number, index, "journal"))),
      thread_(QThread::create([this] { work(); })) {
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

std::future<QJsonObject> HostRunner::post(Task task) {
    const std::lock_guard lock(mutex_);
    tasks_.emplace_back([this, task = std::move(task)] {
        try {
            return task(agent(), setup_);
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            if (reasonOf(error).code == "link_lost") {
                agent_.reset();
            }
            throw HostFailure(name(), reasonOf(error));
        }
    });
    hurried_ = true;
    wake_.notify_one();
    return tasks_.back().get_future();
}

void HostRunner::direct(const Directive& directive) {
    const std::lock_guard lock(mutex_);
    if (directive_.incarnations.isEmpty() && !directive.incarnations.isEmpty()) {
        heard_.start();
        following_ = true;
    }
    if (std::exchange(directive_, directive) != directive) {
        hurried_ = true;
        wake_.notify_one();
    }
}

Directive HostRunner::directive() {
    const std::lock_guard lock(mutex_);
    hurried_ = !tasks_.empty();
    return directive_;
}

double HostRunner::silence() {
    const std::lock_guard lock(mutex_);
    return heard_.isValid() ? static_cast<double>(heard_.elapsed()) / 1000 : 0;
}

std::optional<Message> HostRunner::trouble() {
    const std::lock_guard lock(mutex_);
    return trouble_;
}

void HostRunner::work() {
    for (std::unique_lock lock(mutex_); !closing_;) {
        if (!tasks_.empty()) {
            std::packaged_task<QJsonObject()> task = std::move(tasks_.front());
            tasks_.pop_front();
            lock.unlock();
            task();
            lock.lock();
        } else if (following_) {
            lock.unlock();
            follow();
            lock.lock();
            wake_.wait_for(lock, linked_ ? 0s : reconnectionPause, [this] { return closing_; });
        } else {
            wake_.wait(lock);
        }
    }
    agent_.reset();
}

Agent& HostRunner::agent() {
    if (!agent_) {
        if (setup_.isRemote() && !following_) {
            setup_.report(message("connecting", "Connecting to %1").arg(entry()["ssh"].toString()));
        }
        agent_ = std::make_unique<Agent>(entry(), attempt_.access);
        sentOrder_ = {};
    }
    return *agent_;
}

void HostRunner::follow() {
    try {
        try {
            followOnce();
        } catch (const Cancelled&) {
            following_ = false;
        } catch (const Failure& failure) {
            if (failure.reason().code == "cannot_write") {
                throw;
            }
            agent_.reset();
            if (linked_.exchange(false)) {
                const Message text = message("link_lost", "The connection was lost. Its ranks go on, and Paceline "
                                                          "keeps trying to reach them. %1")
                                         .arg(failure.reason());
                attempt_.log.addIncident({"link_lost", {}, name(), text});
            }
        }
    } catch (const std::exception& error) {
        // From here on it only ends the ranks, and leaves their files on the host.
        const std::lock_guard lock(mutex_);
        following_ = !trouble_;
        trouble_ = trouble_.value_or(reasonOf(error));
    }
}

void HostRunner::followOnce() {
    if (attempt_.access.cancelled) {
        throw Cancelled();
    }
    const Directive wanted = directive();
    const Agent::Reply reply = exchange(wanted, behind_ ? 0 : pollSeconds);
    const bool alive = reply.fields["alive"].toBool();
    if (!linked_.exchange(true)) {
        attempt_.log.add("reconnected", {{"host", name()}});
    }
    const bool brings = setup_.isRemote() && !trouble();
    if (!behind_) {
        sawProcessManager_ = sawProcessManager_ || alive;
        caughtUp_ = true;
        tendRanks(wanted, alive);
    }
    if (brings && wanted.publishes) {
        QDeadlineTimer due(200ms);
        const auto copied = qScopeGuard([this] { copying_ = false; });
        const CheckpointOffer offer{setup_.runFolder() + "/checkpoints",
                                    reply.fields["checkpoints"].toVariant().toStringList(),
                                    reply.fields["best"].toInteger(-1)};
        mirrorCheckpoints(agent(), offer, attempt_.run.checkpoints(), wanted.keptCheckpoints, attempt_.log, [&] {
            copying_ = true;
            if (due.hasExpired() || hurried_) { // A large one must not hold orders and pulses up.
                exchange(directive(), 0);
                due.setRemainingTime(200ms);
            }
        });
    }
    if (wanted.ending && !alive && !behind_) {
        closeAttempt(brings);
        following_ = false;
        onNews_();
    }
}

void HostRunner::closeAttempt(bool hasBrought) {
    const auto copied = qScopeGuard([this] { copying_ = false; });
    if (!trouble()) {
        copying_ = true;
        setup_.collectOutputs(agent(), [this] {
            if (attempt_.access.cancelled) {
                throw Cancelled();
            }
        });
        setup_.releaseData(agent());
    }
    if (hasBrought) {
        agent().call("remove", {{"path", setup_.runFolder()}});
    }
    if (hasBrought && attempt_.isTrial()) {
        agent().call("remove", {{"path", setup_.workPlaces().work}});
    }
}

QStringList HostRunner::filesOf(const QList<int>& ranks, bool withHost) const {
    QStringList names;
    for (const QString kind : {"log", "journal"}) {
        for (const int rank : ranks) {
            names << QFileInfo(attempt_.run.rankFile(attempt_.number, rank, kind)).fileName();
        }
        if (withHost) {
            names << QFileInfo(attempt_.run.hostFile(attempt_.number, index(), kind)).fileName();
        }
    }
    return names;
}

Agent::Reply HostRunner::exchange(const Directive& directive, double patience) {
    const auto forProcessManager = [this](QJsonObject arguments) {
        arguments["folder"] = setup_.attemptFolder();
        arguments["host"] = index();
        return arguments;
    };
    if (directive.kill || (directive.stop && !stopSent_)) {
        agent().call("signal", forProcessManager({{"kill", directive.kill}}));
        stopSent_ = true;
    }
    QJsonObject order = directive.order;
    order["lives"] = released_;
    if (!directive.order.isEmpty() && !directive.kill && order != sentOrder_) {
        agent().call("order", forProcessManager({{"order", order}}));
        sentOrder_ = order;
    }
    for (QString patch;
         setup_.isRemote() && QFile::exists(patch = attempt_.run.patchFile(attempt_.number, patchesSent_ + 1));
         ++patchesSent_) {
        putFile(agent(), patch, setup_.attemptFolder() + "/patches/" + QFileInfo(patch).fileName());
    }
    const QString folder = attempt_.run.attempt(attempt_.number);
    const QStringList names =
        setup_.isRemote() && !trouble() ? filesOf(directive.incarnations.keys(), true) : QStringList();
    const bool ends = directive.ending && !mark_[0].toBool();
    Agent::Reply reply = agent().poll(
        forProcessManager(
            {{"offsets", mirroredLengths(folder, names)}, {"known", mark_}, {"patience", ends ? 0 : patience}}),
        [this] { return hurried_.load(); });
    behind_ = appendMirrored(folder, names, reply);
    if (std::exchange(mark_, reply.fields["mark"]) != mark_) {
        onNews_();
    }
    const std::lock_guard lock(mutex_);
    heard_.start();
    return reply;
}

/// All that the host's ended processes wrote is here by now.
void HostRunner::tendRanks(const Directive& directive, bool alive) {
    for (Records records = hostJournal_.read(); !records.empty(); records = hostJournal_.read()) {
        for (const std::string& text : records.events) {
            if (const QJsonDocument event = QJsonDocument::fromJson(QByteArray::fromStdString(text));
                event["type"] == "started") {
                begun_[event["rank"].toInt()] = std::max(event["life"].toInt(), begun_.value(event["rank"].toInt()));
                released_.remove(QString::number(event["rank"].toInt()));
            }
        }
    }
    QJsonObject all;
    QJsonObject waiting;
    QList<int> unreleased;
    for (const auto& [rank, incarnation] : directive.incarnations.asKeyValueRange()) {
        const QString key = QString::number(rank);
        all[key] = incarnation;
        if (directive.revives &&
            incarnation > std::max(begun_.value(rank, -1), directive.order["expelled"][key].toInt(-1))) {
            waiting[key] = incarnation;
            if (released_.value(key) != incarnation) {
                unreleased << rank;
            }
        }
    }
    if (alive && !unreleased.isEmpty()) {
        realign(agent(), setup_.attemptFolder(), attempt_.run.attempt(attempt_.number), filesOf(unreleased, false));
        released_ = waiting;
        hurried_ = true;
    } else if (!alive && !waiting.isEmpty()) {
        startProcessManager(directive, waiting);
    } else if (!alive && std::exchange(reportedGone_, all) != all) {
        attempt_.log.add("keeper_gone", {{"lives", all}});
        onNews_();
    }
}

/// For a host that has come back, perhaps with nothing, or that has been added.
void HostRunner::startProcessManager(const Directive& directive, const QJsonObject& incarnations) {
    try {
        setup_.probe(agent());
        QVariantMap plan = directive.plan.toVariantMap();
        plan.insert(setup_.provision(agent(), nullptr).toVariantMap());
        plan["lives"] = incarnations;
        if (setup_.isRemote()) {
            agent().call("remove", {{"path", setup_.runFolder() + "/checkpoints"}});
        }
        released_ = sentOrder_ = {};
        patchesSent_ = 0;
        realign(agent(), setup_.attemptFolder(), attempt_.run.attempt(attempt_.number),
                filesOf(directive.incarnations.keys(), true));
        setup_.launch(agent(), QJsonObject::fromVariantMap(plan));
    } catch (const Failure& failure) {
        if (failure.reason().code == "link_lost") {
            throw;
        }
        attempt_.log.addIncident({QString::fromStdString(failure.reason().code), {}, name(), failure.reason()});
    }
    std::ranges::for_each(incarnations.keys(),
                          [&](const QString& rank) { begun_[rank.toInt()] = incarnations[rank].toInt(); });
}

} // namespace paceline
