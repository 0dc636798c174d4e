// `paceline export` writes a run's metrics, timeline or weights in the format of another tool.

#include "app/cli/commands/commands.h"
#include "app/cli/common/login_prompt.h"
#include "app/cli/common/output_guard.h"
#include "core/export/exports.h"
#include "core/runs/directory/run_index.h"
#include "core/support/wording.h"

#include <csignal>

namespace paceline {
namespace {

/// What one value of --as writes.
struct ExportTarget {
    ExportResult (*write)(const ExportRequest&) = nullptr;
    std::optional<OutputKind> fileKind = {}; ///< It is empty if the output is a folder.
};

/// The parser has made sure that `format` is one of these.
ExportTarget exportTargetOf(const QString& format) {
    static const QMap<QString, ExportTarget> targets = {{"csv", {exportCsv, OutputKind::Csv}},
                                                        {"trace", {exportTrace, OutputKind::Trace}},
                                                        {"tensorboard", {exportTensorBoard, std::nullopt}},
                                                        {"model", {exportModel, OutputKind::Model}},
                                                        {"hf", {exportFolder, std::nullopt}}};
    return targets.value(format);
}

std::atomic<bool> exportIsCancelled = false;
std::atomic<int> exportCancellingSignal = 0;

/// Cancels the export, so that it can remove its temporary files. A second signal ends the program at once.
void cancelExportOnSignal(int number) {
    std::signal(number, SIG_DFL);
    exportCancellingSignal = number;
    exportIsCancelled = true;
}

void catchExportSignals() {
    for (const int number : {SIGINT, SIGTERM}) {
        const auto previousHandler = std::signal(number, cancelExportOnSignal);
        if (previousHandler == SIG_IGN) { // A shell makes a background job ignore Ctrl-C, and that must stay so.
            std::signal(number, SIG_IGN);
        }
    }
}

/// An activity is often reported many times over, and is printed only when its text changes.
OnActivity exportActivityPrinter() {
    return [last = QString()](const Message& activity) mutable {
        const QString text = wording(activity);
        if (std::exchange(last, text) != text) {
            printError(text);
        }
    };
}

void exportAndReport(const ExportTarget& target, const ExportRequest& request) {
    catchExportSignals();
    try {
        const ExportResult exported = target.write(request);
        printLine(wording(exported.outcome));
        for (const Message& warning : exported.warnings) {
            printError(wording(warning));
        }
    } catch (const Failure&) {
        if (exportIsCancelled) {
            std::raise(exportCancellingSignal); // The program ends by that signal, as its caller expects.
        }
        throw;
    }
}

} // namespace

Action exportCommand(Arguments& arguments) {
    arguments.describe(Cli::tr("Writes a run's metrics, timeline or weights for other tools."));
    const auto runName = arguments.runName();
    const auto format = arguments.required(
        "--as",
        Cli::tr("csv or tensorboard for the metrics, trace for the timeline, model for the weights, hf for "
                "a fine-tune's adapter or model, or for what a Python workload's export() writes"),
        {"csv", "trace", "tensorboard", "model", "hf"});
    const auto output = arguments.required(
        "-o,--output",
        Cli::tr(
            "The file to write, or for tensorboard and hf the folder. A csv or trace that ends in .gz is compressed"));
    const auto steps = arguments.optional("--steps", Cli::tr("Only these steps, such as 100-200 or 5000-"));
    const auto checkpoint = arguments.checkpoint();
    const auto merge = arguments.flag("--merge", Cli::tr("With hf, merges a LoRA adapter into the pretrained model"));
    const auto install = arguments.installFlag();
    const auto force = arguments.forceFlag();
    return [=] {
        if (!checkpoint->isEmpty() && *format != "model" && *format != "hf") {
            throw Failure(
                message("bad_checkpoint", "--checkpoint chooses weights, so it goes with --as model or --as hf."));
        }
        if ((*merge || *install) && *format != "hf") {
            throw Failure(message("bad_option", "%1 goes only with --as hf.").arg(*merge ? "--merge" : "--install"));
        }
        const RunDirectory run = findRun(*runName);
        const ExportRequest request{.run = run,
                                    .path = *output,
                                    .steps = steps->isEmpty() ? StepRange() : StepRange::parse(*steps),
                                    .cancelled = &exportIsCancelled,
                                    .checkpoint = *checkpoint,
                                    .merges = *merge,
                                    .replacesOtherFiles = *force,
                                    .installsPackages = *install,
                                    .ask = askUser,
                                    .onActivity = exportActivityPrinter()};
        const ExportTarget target = exportTargetOf(*format);
        if (target.fileKind && !*force) {
            // The export checks this too. It comes first here, so that the user isn't told to add --force in vain.
            requireApartFromRuns(run, *output);
            requireSameKind(*output, *target.fileKind);
        }
        exportAndReport(target, request);
        return exitDone;
    };
}

} // namespace paceline
