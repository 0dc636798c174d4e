#pragma once

// Exports a run in the formats of other tools. docs/exports.md describes the formats.
//
// Each export is written while the run is being read, so its memory doesn't grow with the run's length. It works on a
// live run too. Files are replaced atomically: if an export throws a Failure, what was there before is untouched.

#include "core/hosts/provisioning.h"
#include "core/runs/directory/run_directory.h"

#include <atomic>
#include <limits>

namespace paceline {

/// A range of training steps that includes both of its ends. By default it covers all steps.
struct StepRange {
    qint64 first = 0;
    qint64 last = std::numeric_limits<qint64>::max();

    /// Accepts 100-200, 100-, -200 and 100. Throws a Failure for anything else.
    static StepRange parse(const QString& text);

    [[nodiscard]] bool contains(qint64 step) const { return first <= step && step <= last; }
    [[nodiscard]] bool isAll() const { return *this == StepRange(); }
    bool operator==(const StepRange&) const = default;
};

/// Says which run to export, which part of it, and where to.
struct ExportRequest {
    RunDirectory run;
    QString path; ///< The file to write, or the folder.
    StepRange steps = {};
    const std::atomic<bool>* cancelled = nullptr; ///< Any thread may set this flag to stop the export.
    /// Which weights to take, as `--checkpoint` names them. An empty text means the newest.
    QString checkpoint = {};

    // Only exportFolder() reads these.
    bool merges = false;             ///< A LoRA adapter is merged into its model.
    bool replacesOtherFiles = false; ///< The folder may hold files that no export wrote.
    bool installsPackages = false;   ///< Missing packages are installed, rather than the Failure `packages_missing`.
    Ask ask = {};                    ///< Answers the questions of an SSH login.
    OnActivity onActivity = [](const Message& /*activity*/) {};

    /// Throws the Failure `export_cancelled` once the flag `cancelled` is set.
    void throwIfCancelled() const;
    /// Throws a Failure if a range of steps was asked for, and nothing was `found` in it.
    void requireStepsFound(bool found) const;
};

/// What the user is told after an export has succeeded.
struct ExportResult {
    Message outcome;                    ///< Says what was written.
    std::vector<Message> warnings = {}; ///< For example, that a damaged checkpoint was skipped.

    /// The usual result, which only names the path.
    static ExportResult wrote(const QString& path);
};

/// Writes every point of every metric and attempt. A file whose name ends in .gz is compressed.
ExportResult exportCsv(const ExportRequest& request);
/// Writes the timeline as Chrome trace JSON, which Perfetto opens. A file whose name ends in .gz is compressed.
ExportResult exportTrace(const ExportRequest& request);
/// Writes TensorBoard event files into a folder. It leaves out the steps that a later attempt trained again.
ExportResult exportTensorBoard(const ExportRequest& request);
/// Writes the chosen weights, or else the newest undamaged ones, in the run's `artifact_precision`. A name that ends in
/// .pt, .pth or .safetensors decides the format. For any other name, the run's `artifact_record_format` does.
ExportResult exportModel(const ExportRequest& request);
/// Writes the folder that the workload's export() makes of the chosen weights. For a fine-tune that is an adapter for
/// peft, or a model for transformers. It runs on this machine if that is one of the run's hosts, and else on an SSH
/// host. The Failure `other_kind` says that the folder holds other files than an earlier export.
ExportResult exportFolder(const ExportRequest& request);
/// Whether exportFolder() suits such a run. A user's workload may still turn out to have no export().
bool canExportFolder(const Settings& settings);

/// Protects runs from being overwritten by an export. Throws a Failure if `path` is the run file of `run`, or lies
/// among the files that any run keeps for itself. Symbolic links are followed.
void requireApartFromRuns(const RunDirectory& run, const QString& path);

} // namespace paceline
