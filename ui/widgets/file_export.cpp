#include "ui/widgets/file_export.h"

#include "ui/widgets/banner.h"

#include <QDesktopServices>
#include <QFileDialog>
#include <QMessageBox>

namespace paceline {

void FileExport::ask(const QString& title, const QString& stem, const QList<Format>& formats, const Job& job) {
    QStringList filters;
    QStringList suffixes;
    for (const Format& format : formats) {
        filters << format.name + " (*" + format.suffixes.join(" *") + ')';
        suffixes << format.suffixes;
    }
    QString filter = filters.first();
    QString path = stem + suffixes.first();
    do {
        // The dialog would ask about the name as it was typed, which may not be the one that is written.
        path = QFileDialog::getSaveFileName(outcome_.window(), title, path, filters.join(";;"), &filter,
                                            QFileDialog::DontConfirmOverwrite);
        if (path.isEmpty()) {
            return;
        }
        if (std::ranges::none_of(suffixes,
                                 [&](const QString& one) { return path.endsWith(one, Qt::CaseInsensitive); })) {
            path += formats.value(filters.indexOf(filter), formats.first()).suffixes.first();
        }
    } while (QFileInfo(path).isFile() && !mayReplace(path));
    write(path, job);
}

void FileExport::writeTo(const QString& path, const Job& job) {
    if (!QFileInfo::exists(path) || mayReplace(path)) {
        write(path, job);
    }
}

bool FileExport::mayReplace(const QString& path) const {
    QMessageBox question(QMessageBox::Warning, tr("Replace the file"),
                         tr("%1 exists already. Replace it?").arg(QFileInfo(path).fileName()),
                         QMessageBox::Yes | QMessageBox::No, outcome_.window());
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

void FileExport::write(const QString& path, const Job& job) {
    if (std::exchange(busy_, true)) {
        return;
    }
    Q_EMIT obstacleChanged();
    outcome_.dismissPassingNews();
    const auto cancelled = std::make_shared<std::atomic<bool>>(false);
    const std::function<void()> cancel = [this, cancelled] {
        *cancelled = true;
        outcome_.say(tr("Cancelling the export…"), {});
    };
    outcome_.say(tr("Writing %1…").arg(path), {}, tr("Cancel"), job.cancellable ? cancel : nullptr);
    background_.run([job, path, cancelled] { return job.write(path, *cancelled); },
                    [this, path](const Result& result) { tellResult(path, result); },
                    [this](const Message& reason) { tellFailure(reason); });
}

QString FileExport::obstacle() const {
    return busy_ ? tr("An export is still being written.") : QString();
}

void FileExport::tellResult(const QString& path, const Result& result) {
    static const QStringList viewable = {"html", "pdf", "md", "csv", "png", "svg"};
    const QFileInfo file(path);
    const bool opens = file.isDir() || viewable.contains(file.suffix(), Qt::CaseInsensitive);
    const auto open = [this, shown = opens ? path : file.path()] {
        outcome_.hide();
        QDesktopServices::openUrl(QUrl::fromLocalFile(shown));
    };
    const QStringList parts =
        QStringList(result.text.isEmpty() ? tr("Wrote %1").arg(path) : result.text) + result.cautions;
    outcome_.say(parts.join(" · "), result.cautions.isEmpty() ? "good" : "warning",
                 opens ? tr("Open") : tr("Open its folder"), open, tr("Dismiss"), [this] { outcome_.hide(); });
    if (result.cautions.isEmpty()) {
        outcome_.markPassing();
    }
    busy_ = false;
    Q_EMIT obstacleChanged();
}

void FileExport::tellFailure(const Message& reason) {
    outcome_.say(wording(reason), reason.code == "export_cancelled" ? "" : "danger", tr("Dismiss"),
                 [this] { outcome_.hide(); });
    busy_ = false;
    Q_EMIT obstacleChanged();
}

} // namespace paceline
