#pragma once

// Sweeps, also known as grid searches: one queued run for each combination of some settings' values.

#include "core/control/launcher.h"

namespace paceline {

constexpr qsizetype maxSweepRuns = 64;

/// One setting that a sweep varies, with its values in YAML.
struct SweepAxis {
    QString key = {};
    QStringList values = {};

    /// Parses KEY=A,B,C. A comma within brackets, braces or quotes belongs to its value. Throws a Failure.
    static SweepAxis parse(const QString& text);
};

/// One combination of the axes' values.
struct SweepRun {
    QString label = {}; ///< Such as "lr=0.1 policy=sync". It never holds a secret.
    RunConfig config = {};
};

/// An error or warning that one or more combinations have.
struct SweepProblem {
    Problem problem = {};
    QString label = {}; ///< The label of the first combination that has the problem. It is empty if all have it.
};

/// All combinations of a sweep, each read and validated as a run file. Making a Sweep queues nothing.
struct Sweep {
    /// The last axis varies fastest, and `overrides` apply to every run. Throws a Failure if the axes repeat a setting,
    /// make too many runs, or change nothing.
    static Sweep over(const RunConfig& source, const QList<SweepAxis>& axes, const QStringList& overrides = {});
    /// Compares the averaging policies: it is over() with `ddp.policy` as an additional first axis.
    static Sweep overPolicies(const RunConfig& source, QList<SweepAxis> axes = {}, QStringList overrides = {});

    [[nodiscard]] bool isValid() const;

    std::vector<SweepRun> runs;
    QList<SweepProblem> problems; ///< Each distinct problem is listed once, and errors come before warnings.
};

/// The runs of a sweep that has been queued.
struct QueuedSweep {
    QString tag; ///< The tag that all its runs have been given.
    std::vector<RunDirectory> runs;
};

/// Queues the runs of a valid sweep in order. If one can't be queued, it stops the others and throws a Failure.
QueuedSweep queueSweep(const Launcher& launcher, const Sweep& sweep, bool installPackages = false);

} // namespace paceline
