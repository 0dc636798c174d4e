#pragma once

#include "core/control/starting_point.h"
#include "core/hosts/outputs.h"
#include "core/snapshot/local_files.h"

namespace paceline {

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

    /// The host's facts: machine, PyTorch, clock, and the project's modules that are installed there.
    QJsonObject probe(Agent& agent);
    /// After probe(): sees to the engine, the code and its packages, the data, and the weights to `start` from. That is
    /// null for ranks that join others. Gives the entries of the launch file that name them all.
    QJsonObject provision(Agent& agent, const StartingPoint* start);
    /// Once the host's ranks have gone: journals what they have written, and fetches it from an SSH host.
    void collectOutputs(Agent& agent, const std::function<void()>& onProgress);
    void report(const Message& activity);

    /// Starts the host's ranks, and returns the agent's answer.
    QJsonObject launch(Agent& agent, QJsonObject plan);
    /// Once the host's ranks have gone: frees the room that the run's own copy of the data takes.
    void releaseData(Agent& agent) const;

    [[nodiscard]] int index() const { return index_; }
    [[nodiscard]] const QJsonObject& entry() const { return entry_; }
    [[nodiscard]] QString name() const { return entry_["name"].toString(); }
    [[nodiscard]] bool isRemote() const { return entry_.contains("ssh"); }
    [[nodiscard]] QString runFolder() const;
    [[nodiscard]] QString attemptFolder() const;
    [[nodiscard]] WorkPlaces workPlaces() const { return WorkPlaces::of(attempt_.run, isRemote()); }

private:
    void placeData(Agent& agent, QJsonObject& places);
    void placeCode(Agent& agent, QJsonObject& places);
    void placeWeights(Agent& agent, QJsonObject& places, const StartingPoint& start);
    /// Returns false if the run goes on with changed data.
    bool checkDataIsUnchanged(const DataIdentity& now);
    void placeDataOrder(Agent& agent, QJsonObject& places, bool hasSameHash);
    void sendOrders(Agent& agent, QJsonObject& plan) const;
    /// The run file's `env` for all hosts, and for this one.
    [[nodiscard]] QJsonArray variableLayers() const;
    /// With the forwarded values, so it must not be stored.
    [[nodiscard]] QJsonObject variables() const;
    void noteVariablesOnlyHere(Agent& agent);
    /// By its name, the place in the snapshot of each module that the host would import from elsewhere.
    QJsonObject findProjectModules(Agent& agent);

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
