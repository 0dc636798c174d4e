#include "ui/shared/folder_export.h"

#include "core/export/exports.h"
#include "core/support/wording.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/parts.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMenu>

namespace paceline {
namespace {

bool trainsAdapter(const Settings& settings) {
    return settings.workloadTraits().hasPretrainedModel && settings.workload.fineTune.method == FineTuneMethod::Lora;
}

} // namespace

FolderExport::FolderExport(QMenu& menu, Banner& banner, std::function<std::optional<Subject>()> currentSubject)
    : QObject(&menu), banner_(banner), currentSubject_(std::move(currentSubject)), task_(&banner) {
    const auto addEntry = [&](const char* name, Entry entry) {
        entry.action = menu.addAction(QString());
        entry.action->setObjectName(name);
        entry.action->setVisible(false);
        connect(entry.action, &QAction::triggered, this, [this, entry] { askAndStart(entry); });
        entries_.push_back(entry);
    };
    addEntry("exportFolder", {});
    addEntry("exportBestFolder", {.isBest = true});
    addEntry("exportMerged", {.merges = true});
    addEntry("exportBestMerged", {.isBest = true, .merges = true});
    menu.setToolTipsVisible(true);
    connect(&menu, &QMenu::aboutToShow, this, &FolderExport::refreshEntries);
}

void FolderExport::exportNewest() {
    if (!task_.isRunning()) {
        askAndStart({});
    }
}

void FolderExport::refreshEntries() {
    const std::optional<Subject> subject = currentSubject_();
    const Settings settings = subject ? subject->settings : Settings();
    for (const Entry& entry : entries_) {
        entry.action->setVisible(entry.merges ? trainsAdapter(settings) : canExportFolder(settings));
        entry.action->setText(titleOf(entry, settings));
        entry.action->setEnabled(!task_.isRunning());
        entry.action->setToolTip(task_.isRunning() ? tr("An export is still being written.") : QString());
    }
}

QString FolderExport::titleOf(const Entry& entry, const Settings& settings) {
    if (entry.merges) {
        return entry.isBest ? tr("Export the best merged model for transformers…")
                            : tr("Export the merged model for transformers…");
    }
    if (trainsAdapter(settings)) {
        return entry.isBest ? tr("Export the best adapter for peft…") : tr("Export the adapter for peft…");
    }
    if (settings.workloadTraits().hasPretrainedModel) {
        return entry.isBest ? tr("Export the best model for transformers…") : tr("Export the model for transformers…");
    }
    return entry.isBest ? tr("Export the best model with the workload's export()…")
                        : tr("Export the model with the workload's export()…");
}

void FolderExport::askAndStart(const Entry& entry) {
    // The subject is copied, because the window may show another run by the time that the dialog closes.
    const std::optional<Subject> subject = currentSubject_();
    if (!subject) {
        return;
    }
    QString name = subject->run.folderName() + (entry.isBest ? "-best" : "");
    if (entry.merges) {
        name += "-merged";
    } else {
        name += trainsAdapter(subject->settings) ? "-adapter" : "-model";
    }
    const QString parentFolder = QFileDialog::getExistingDirectory(
        banner_.window(), tr("Choose where to put the folder %1").arg(name), QFileInfo(subject->run.path()).path());
    if (!parentFolder.isEmpty()) {
        start({.run = subject->run,
               .path = QDir(parentFolder).filePath(name),
               .isBest = entry.isBest,
               .merges = entry.merges});
    }
}

void FolderExport::start(const Order& order) {
    // The work may outlive this object, so it shares the ownership of its result.
    const auto result = std::make_shared<ExportResult>();
    const auto work = [this, order, result](DetachedTask::Context& context) {
        const auto onActivity = [&](const Message& activity) {
            context.post([this, activity] { showProgress(wording(activity) + "…"); });
        };
        *result = exportFolder({.run = order.run,
                                .path = order.path,
                                .cancelled = &context.cancelled,
                                .checkpoint = order.isBest ? "best" : "",
                                .merges = order.merges,
                                .replacesOtherFiles = order.replacesOtherFiles,
                                .installsPackages = order.installsPackages,
                                .ask = [&context](const Question& question) { return context.ask(question); },
                                .onActivity = onActivity});
    };
    task_.start(work, [this, order, result](const std::optional<Message>& failure) {
        if (failure) {
            showFailure(order, *failure);
        } else {
            showResult(order, *result);
        }
    });
    banner_.hideTransientBanners();
    showProgress(tr("Writing %1…").arg(order.path));
}

void FolderExport::showProgress(const QString& text) {
    if (task_.wasCancelled()) {
        return;
    }
    banner_.showMessage(text, {}, tr("Cancel"), [this] {
        task_.cancel();
        banner_.showMessage(tr("Cancelling the export…"), {});
    });
}

void FolderExport::showResult(const Order& order, const ExportResult& result) {
    QStringList sentences = {wording(result.outcome)};
    for (const Message& warning : result.warnings) {
        sentences << wording(warning);
    }
    const auto open = [path = order.path] { QDesktopServices::openUrl(QUrl::fromLocalFile(path)); };
    banner_.showMessage(sentences.join(" · "), result.warnings.empty() ? "good" : "warning", tr("Open"), open,
                        tr("Dismiss"), [this] { banner_.hide(); });
}

void FolderExport::showFailure(const Order& order, const Message& reason) {
    const auto dismiss = [this] { banner_.hide(); };
    Order retry = order;
    if (task_.wasCancelled()) {
        banner_.showMessage(tr("The export was cancelled."), {}, tr("Dismiss"), dismiss);
    } else if (reason.code == "packages_missing" && !order.installsPackages) {
        retry.installsPackages = true;
        banner_.showMessage(
            wording(reason), "warning", tr("Install and export"), [this, retry] { start(retry); }, tr("Dismiss"),
            dismiss);
    } else if (reason.code == "other_kind" && !order.replacesOtherFiles && QFileInfo(order.path).isDir()) {
        retry.replacesOtherFiles = true;
        banner_.showMessage(
            tr("%1 holds other files. The export would replace those that have the same names as its own.")
                .arg(order.path),
            "warning", tr("Export there anyway"), [this, retry] { start(retry); }, tr("Dismiss"), dismiss);
    } else {
        banner_.showMessage(wording(reason), "danger", tr("Dismiss"), dismiss);
    }
}

} // namespace paceline
