#pragma once

// One run for each combination of some settings' values.

#include "core/control/launcher.h"

namespace paceline {

constexpr qsizetype mostSweepRuns = 64;

struct SweepAxis {
    QString key;
    QStringList values;

    /// Reads KEY=A,B,C. Commas within brackets, braces or quotes belong to their value. Throws a Failure.
    static SweepAxis parse(const QString& text);
};

struct SweepRun {
    QString label; ///< Such as "lr=0.1 policy=sync". It holds no secret.
    RunConfig config;
};

struct SweepProblem {
    Problem problem;
    QString label; ///< Of the first combination that has it; empty if all do.
};

/// Every combination, read and checked. Making one queues nothing.
struct Sweep {
    /// The last axis varies fastest. `overrides` apply to all. Throws a Failure if the axes themselves won't do.
    static Sweep over(const RunConfig& source, const QList<SweepAxis>& axes, const QStringList& overrides = {});
    /// The same with sync, cadence and async as a first axis.
    static Sweep overPolicies(const RunConfig& source, QList<SweepAxis> axes = {}, QStringList overrides = {});

    [[nodiscard]] bool isValid() const;

    std::vector<SweepRun> runs;
    QList<SweepProblem> problems; ///< Each once, errors first.
};

struct QueuedSweep {
    QString tag; ///< All its runs have it.
    std::vector<RunDirectory> runs;
};

/// Queues all of a valid sweep, in order. If one can't be queued, it stops the others and throws a Failure.
QueuedSweep queueSweep(const Launcher& launcher, const Sweep& sweep, bool installPackages = false);

} // namespace paceline
