#pragma once

// A run in the formats of other tools. Each export streams, works while the run is live, and replaces its files
// atomically. When it throws a Failure, what was there before is untouched.

#include "core/base/message.h"
#include "core/runs/directory/run_directory.h"

#include <atomic>
#include <limits>

namespace paceline {

/// Both ends count.
struct StepRange {
    qint64 first = 0;
    qint64 last = std::numeric_limits<qint64>::max();

    /// From 100-200, 100-, -200 or 100. Throws a Failure.
    static StepRange parse(const QString& text);

    [[nodiscard]] bool holds(qint64 step) const { return first <= step && step <= last; }
    [[nodiscard]] bool isAll() const { return *this == StepRange(); }
    bool operator==(const StepRange&) const = default;
};

struct ExportRequest {
    RunDirectory run;
    QString path;
    StepRange steps = {};
    const std::atomic<bool>* cancelled = nullptr; ///< Any thread may set it.
    QString checkpoint = {};                      ///< For a model: best or a step; empty for the newest.

    /// Throws `export_cancelled` if it is.
    void checkCancelled() const;
    /// Throws a Failure if a range of steps was asked for, and nothing was `found` in it.
    void requireStepsFound(bool found) const;
};

struct Exported {
    Message outcome;
    std::vector<Message> cautions = {};

    static Exported to(const QString& path);
};

/// Every point of every attempt. A name that ends in .gz is compressed, here and for a trace.
Exported exportCsv(const ExportRequest& request);
/// The timeline, as Chrome trace JSON.
Exported exportTrace(const ExportRequest& request);
/// Event files in a folder, without the steps that a later attempt took again.
Exported exportTensorBoard(const ExportRequest& request);
/// The chosen weights, or else the newest that verify, of an artifact or a checkpoint, in the run's precision. A name
/// that ends in .pt, .pth or .safetensors decides the format; else the run's does.
Exported exportModel(const ExportRequest& request);

/// Throws a Failure if `path` is, or leads to, the run file of `run` or a place where any run keeps its own files.
void requireApartFromRuns(const RunDirectory& run, const QString& path);

} // namespace paceline
