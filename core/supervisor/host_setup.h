#pragma once

#include "core/hosts/folders.h"
#include "core/hosts/outputs.h"
#include "core/supervisor/starting_point.h"

namespace paceline {

/// The hashes of this machine's code and data, taken once however many hosts get them. Safe on any thread.
class LocalFiles {
public:
    std::pair<DataListing, Manifest> data(const QString& root, const QString& format, const Access& access);
    Manifest code(const RunDirectory& run);

private:
    std::mutex mutex_;
    std::optional<std::pair<DataListing, Manifest>> data_;
    std::optional<Manifest> code_;
};

/// What all hosts of an attempt have in common.
struct Attempt {
    RunDirectory run;
    int number = 0;
    QJsonObject request; ///< Its journalled event.
    EventLog& log;
    Access access;
    /// What the attempts before this one have left.
    struct Earlier {
        int launchedAttempt = 0;          ///< 0 if none has started ranks.
        QMap<QString, DataIdentity> data; ///< Empty if none has trained.
        QStringList changedCode;
    };
    Earlier earlier = {};
    LocalFiles files = {};

    [[nodiscard]] QJsonObject settings() const { return request["settings"].toObject(); }
    [[nodiscard]] bool isTrial() const { return request["trial"].toBool(); }
    [[nodiscard]] bool isSurvey() const { return request["survey"].toBool(); }
};

/// Finds out about a host, and gets it what its ranks need. Calls block, and throw a Failure.
class HostSetup {
public:
    HostSetup(Attempt& attempt, int index, QJsonObject entry)
        : attempt_(attempt), index_(index), entry_(std::move(entry)), settings_(attempt.settings()) {}

    /// The host's facts: machine, PyTorch and clock.
    QJsonObject probe(Agent& agent);
    /// After probe(): sees to the engine, the code and its packages, the data, and the weights to `start` from. That is
    /// null for ranks that join others. Gives the entries of the launch file that name them all.
    QJsonObject provision(Agent& agent, const StartingPoint* start);
    /// Once the host's ranks have gone: journals what they have written, and fetches it from an SSH host.
    void collectOutputs(Agent& agent, const std::function<void()>& onProgress);
    void report(const Message& activity);

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] const QJsonObject& entry() const {
        return entry_;
    } /// Starts the host's ranks, and returns the agent's answer.
    QJsonObject launch(Agent& agent, const QJsonObject& plan);

    [[nodiscard]] QString name() const { return entry_["name"].toString(); }
    [[nodiscard]] bool isRemote() const { return entry_.contains("ssh"); }
    [[nodiscard]] QString runFolder() const;
    [[nodiscard]] QString attemptFolder() const;
    [[nodiscard]] WorkPlaces workPlaces() const { return WorkPlaces::of(attempt_.run, isRemote()); }

private:
    void placeData(Agent& agent, QJsonObject& places);
    void placeCode(Agent& agent, QJsonObject& places);
    void placeWeights(Agent& agent, QJsonObject& places, const StartingPoint& start);
    void checkDataIsUnchanged(const DataIdentity& now);

    Attempt& attempt_;
    int index_;
    QJsonObject entry_;
    QJsonObject settings_;
    QJsonObject runtime_;
    double clockOffset_ = 0;
    std::string lastActivity_;
    OnActivity onActivity_ = [this](const Message& activity) { report(activity); };
};

} // namespace paceline
