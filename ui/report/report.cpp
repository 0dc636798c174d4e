#include "ui/report/report.h"

#include "core/export/exports.h"
#include "core/support/files.h"
#include "ui/pictures/picture_file.h"
#include "ui/report/contents.h"
#include "ui/report/report_formats.h"

#include <QDir>
#include <QFileInfo>
#include <QImageReader>
#include <QRegularExpression>

namespace paceline {
namespace {

enum class ReportFormat : uint8_t { Html, Pdf, Markdown };

/// One file of a report that has been rendered, but not written yet.
struct ReportFile {
    QString path = {};
    QByteArray bytes = {};
};
using ReportFiles = std::vector<ReportFile>;

ReportFormat reportFormatOf(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    if (suffix == "html" || suffix == "htm") {
        return ReportFormat::Html;
    }
    if (suffix == "pdf") {
        return ReportFormat::Pdf;
    }
    if (suffix == "md" || suffix == "markdown") {
        return ReportFormat::Markdown;
    }
    throw Failure(message("unknown_format", "%1 names no kind of report. Give a name that ends in .html, .pdf or .md.")
                      .arg(path));
}

/// The name of the folder that holds a Markdown report's images.
QString imageFolderOf(const QFileInfo& report) {
    return report.completeBaseName() + "_files";
}

/// The paths of the existing files that writing this Markdown report would replace or remove.
QStringList existingImagesOf(const QFileInfo& report) {
    // A report's images have names such as "figure-3.png".
    static const QRegularExpression imageName(R"(\Afigure-\d+\.png\z)");
    const QDir folder(report.dir().filePath(imageFolderOf(report)));
    QStringList paths;
    for (const QString& name : folder.entryList(QDir::Files).filter(imageName)) {
        paths << folder.filePath(name);
    }
    return paths;
}

/// Throws a Failure if a Markdown report would replace an image of the user's. An image may go if Paceline made it, or
/// if the file that the report replaces shows it.
void requireNoForeignImages(const QFileInfo& report) {
    const QByteArray replacedText = report.isFile() ? readFile(report.filePath(), maxReportBytes) : QByteArray();
    for (const QString& path : existingImagesOf(report)) {
        const bool isShown = replacedText.contains("_files/" + QFileInfo(path).fileName().toUtf8());
        if (!isShown && QImageReader(path).text("Software") != "Paceline") {
            throw Failure(message("other_kind", "The report's images would replace %1, which is not from a report. "
                                                "Choose another name, or move that file.")
                              .arg(path));
        }
    }
}

/// An earlier report of the same name may have had more images. They would otherwise be sent along with the new one.
void removeStaleImages(const QFileInfo& report, const ReportFiles& written) {
    for (const QString& path : existingImagesOf(report)) {
        if (std::ranges::find(written, path, &ReportFile::path) == written.end()) {
            QFile::remove(path);
        }
    }
}

/// The images come first, so that the text is written only once they all exist.
ReportFiles markdownFiles(const Document& document, const QFileInfo& report, double imageScale) {
    const QString folder = imageFolderOf(report);
    const MarkdownReport markdown = renderMarkdown(document, folder, imageScale);
    ReportFiles files;
    for (const auto& [name, bytes] : markdown.images.asKeyValueRange()) {
        files.push_back({report.dir().filePath(folder + "/" + name), bytes});
    }
    files.push_back({report.filePath(), markdown.text});
    return files;
}

ReportFiles renderReport(ReportSubject& subject, ReportFormat format, const QString& path, int shrinkLevel) {
    const auto buildDocument = [&](ReportSizing sizing) {
        sizing.shrinkLevel = shrinkLevel;
        return reportDocument(subject, sizing);
    };
    if (format == ReportFormat::Html) {
        return {ReportFile{path, renderHtml(buildDocument(htmlSizing))}};
    }
    if (format == ReportFormat::Pdf) {
        return {ReportFile{path, renderPdf(buildDocument(pdfSizing))}};
    }
    // A Markdown report that is too large first lowers the resolution of its images.
    const double imageScale = shrinkLevel == 0 ? 2 : 1;
    return markdownFiles(buildDocument(markdownSizing), QFileInfo(path), imageScale);
}

/// Renders the report with less and less detail, until it is small enough.
ReportFiles renderWithinLimit(ReportSubject& subject, ReportFormat format, const QString& path) {
    constexpr int maxShrinkLevel = 12;
    ReportFiles files;
    for (int shrinkLevel = 0; shrinkLevel <= maxShrinkLevel; ++shrinkLevel) {
        files = renderReport(subject, format, path, shrinkLevel);
        qsizetype totalBytes = 0;
        for (const ReportFile& file : files) {
            totalBytes += file.bytes.size();
        }
        if (totalBytes < maxReportBytes) {
            break;
        }
    }
    return files;
}

} // namespace

void writeReport(const QList<RunDirectory>& runs, const QString& path) {
    const ReportFormat format = reportFormatOf(path);
    const QFileInfo report(path);
    if (report.isDir() || !QFileInfo(report.path()).isDir()) {
        throw Failure(message("cannot_write", "Cannot write %1. Name a file in a folder that exists.").arg(path));
    }
    for (const RunDirectory& run : runs) {
        requireApartFromRuns(run, path);
    }
    if (format == ReportFormat::Markdown) {
        requireNoForeignImages(report);
    }
    if (format != ReportFormat::Html) {
        requireFont();
    }

    ReportSubject subject(runs);
    const ReportFiles files = renderWithinLimit(subject, format, path);
    for (const ReportFile& file : files) {
        // If the folder can't be made, writeFile() fails too, and says why.
        QDir().mkdir(QFileInfo(file.path).path());
        writeFile(file.path, file.bytes);
    }
    if (format == ReportFormat::Markdown) {
        removeStaleImages(report, files);
    }
}

} // namespace paceline
