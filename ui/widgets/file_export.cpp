#include "ui/widgets/file_export.h"

#include "ui/widgets/banner.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMessageBox>

namespace paceline {

void FileExport::askAndWrite(const QString& title, const QString& stem, const QList<Format>& formats, const Job& job) {
    QStringList filters;
    QStringList suffixes;
    for (const Format& format : formats) {
        filters << format.name + " (*" + format.suffixes.join(" *") + ')';
        suffixes << format.suffixes;
    }
    QString chosenFilter = filters.first();
    QString path = stem + suffixes.first();
    do {
        // The dialog must not confirm overwriting. It would ask about the name as typed, before a suffix is added.
        path = QFileDialog::getSaveFileName(banner_.window(), title, path, filters.join(";;"), &chosenFilter,
                                            QFileDialog::DontConfirmOverwrite);
        if (path.isEmpty()) {
            return;
        }
        const bool hasKnownSuffix = std::ranges::any_of(
            suffixes, [&](const QString& suffix) { return path.endsWith(suffix, Qt::CaseInsensitive); });
        if (!hasKnownSuffix) {
            const Format chosenFormat = formats.value(filters.indexOf(chosenFilter), formats.first());
            path += chosenFormat.suffixes.first();
        }
    } while (QFileInfo(path).isFile() && !confirmReplace(path));
    startWriting(path, job);
}

void FileExport::writeTo(const QString& path, const Job& job) {
    if (!QFileInfo::exists(path) || confirmReplace(path)) {
        startWriting(path, job);
    }
}

bool FileExport::confirmReplace(const QString& path) const {
    QMessageBox question(QMessageBox::Warning, tr("Replace the file"),
                         tr("%1 exists already. Replace it?").arg(QFileInfo(path).fileName()),
                         QMessageBox::Yes | QMessageBox::No, banner_.window());
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

void FileExport::startWriting(const QString& path, const Job& job) {
    if (isBusy_) {
        return;
    }
    setBusy(true);
    banner_.hideTransientBanners();
    const auto cancelled = std::make_shared<std::atomic<bool>>(false);
    const std::function<void()> cancel = [this, cancelled] {
        *cancelled = true;
        banner_.showMessage(tr("Cancelling the export…"), {});
    };
    banner_.showMessage(tr("Writing %1…").arg(path), {}, tr("Cancel"), job.cancellable ? cancel : nullptr);
    background_.run([job, path, cancelled] { return job.write(path, *cancelled); },
                    [this, path](const Result& result) { showResult(path, result); },
                    [this](const Message& reason) { showFailure(reason); });
}

void FileExport::showResult(const QString& path, const Result& result) {
    // A desktop has no program for other files, such as weights, so the banner opens their folder.
    static const QStringList viewableSuffixes = {"html", "pdf", "md", "csv", "png", "svg"};
    const QFileInfo file(path);
    const bool isViewable = file.isDir() || viewableSuffixes.contains(file.suffix(), Qt::CaseInsensitive);
    const QString openText = isViewable ? tr("Open") : tr("Open its folder");
    const QString pathToOpen = isViewable ? path : file.path();
    const auto open = [this, pathToOpen] {
        banner_.hide();
        QDesktopServices::openUrl(QUrl::fromLocalFile(pathToOpen));
    };

    const QString outcome = result.text.isEmpty() ? tr("Wrote %1").arg(path) : result.text;
    const QString text = (QStringList(outcome) + result.warnings).join(" · ");
    const bool hasWarnings = !result.warnings.isEmpty();
    banner_.showMessage(text, hasWarnings ? "warning" : "good", openText, open, tr("Dismiss"),
                        [this] { banner_.hide(); });
    if (!hasWarnings) {
        banner_.markTransient();
    }
    setBusy(false);
}

void FileExport::showFailure(const Message& reason) {
    const bool wasCancelled = reason.code == "export_cancelled";
    banner_.showMessage(wording(reason), wasCancelled ? "" : "danger", tr("Dismiss"), [this] { banner_.hide(); });
    setBusy(false);
}

void FileExport::setBusy(bool busy) {
    isBusy_ = busy;
    Q_EMIT busyChanged();
}

QString FileExport::busyReason() const {
    return isBusy_ ? tr("An export is still being written.") : QString();
}

} // namespace paceline
