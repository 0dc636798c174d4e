#pragma once

#include "core/base/message.h"
#include "core/recording/records.h"

#include <QJsonObject>

#include <optional>

namespace paceline {

/// What is known of one process of a rank. A lost rank is started again under its number, in a new life.
struct RankIncarnation {
    std::optional<qint64> pid = {};
    QString phase = "starting"; ///< Then training, evaluating or saving.
    std::optional<double> residentBytes = {};
    /// The seconds that it has waited for a core so far, by time. Older readings are thinned, so there are few.
    std::vector<Point> coreWaits = {};
    /// What a script's process has written to files so far. It is known only once the script has been told to stop.
    std::optional<qint64> writtenBytes = {};
    /// The num_workers of the DataLoader that a script trains from. Empty if it uses none.
    std::optional<int> loaderWorkers = {};

    struct Heartbeat {
        double seconds = 0;
        SpanKind phase = SpanKind::Data;
        qint64 collectiveCount = 0; ///< With the other ranks, so far.
        std::optional<double> waitingSince = {};
        std::optional<double> stuckFor = {}; ///< Once it has neither moved on nor waited for a while.

        [[nodiscard]] double waited() const { return seconds - waitingSince.value_or(seconds); }
    };
    Heartbeat heartbeat = {}; ///< The latest.
    bool late = false;
    bool stuck = false;

    QString address = {};
    int port = 0;                ///< Of its store; 0 until it listens.
    bool loaded = false;         ///< It has its workload, and can join.
    bool seated = false;         ///< A generation has named it.
    int generation = -1;         ///< The last in which it came to hold the model.
    int disconnectedIn = -1;     ///< The last that broke under it,
    Message disconnectedBy = {}; ///< and how.
    int reachTestedIn = -1;      ///< The generation whose members it last tried to connect to,
    QList<int> unreachable = {}; ///< and those that didn't answer.

    struct Error {
        int culprit = 0;
        Message message;
    };
    std::optional<Error> error = {};
    std::optional<bool> finished = {};  ///< Set once it has ended in order: false if it was stopped early.
    bool alone = false;                 ///< It ended between generations, without the others.
    bool unsaved = false;               ///< And could not save, as when it held a part of the model.
    std::optional<int> exitStatus = {}; ///< Negative for a signal.
    bool killedByUs = false;
    bool processManagerGone = false;
    double troubleSeconds = 0; ///< When it reported its error, or else exited.
    bool lost = false;         ///< The supervisor has given it up.
    bool mayReturn = true;
    bool asksToStop = false; ///< It has had a signal to save and stop.

    [[nodiscard]] bool hasFatalError() const { return error && !lost; }
    [[nodiscard]] bool savedAlone() const { return alone && !unsaved && generation >= 0; }
    [[nodiscard]] bool isGone() const { return exitStatus || processManagerGone; }
};

struct RankState : RankIncarnation {
    int rank = 0;
    int hostIndex = 0;
    QString host;
    QString device;
    QString deviceName;
    qint64 samples = 0; ///< In all its lives.
    int incarnation = 0;
    std::vector<double> revivals; ///< When each later life was ordered.

    /// Goes on to that life if it is a later one. False if it is over. Journals are read in no fixed order.
    bool enterIncarnation(int number);
    /// An event of its host's journal.
    void applyHost(const QJsonObject& event);
    /// An event of its own.
    void apply(const QJsonObject& event);

private:
    int journalIncarnation_ = 0;
    qint64 earlierSamples_ = 0;
};

} // namespace paceline
