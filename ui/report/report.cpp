#include "ui/report/report.h"

#include "core/export/exports.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/pictures/picture_file.h"
#include "ui/report/contents.h"
#include "ui/report/report_formats.h"

#include <QDir>
#include <QImageReader>
#include <QRegularExpression>

namespace paceline {
namespace {

/// By path, in the order of writing.
using ReportFiles = std::vector<std::pair<QString, QByteArray>>;

QString imageFolderOf(const QFileInfo& file) {
    return file.completeBaseName() + "_files";
}

ReportFiles markdownFiles(const Document& document, const QFileInfo& file, int thrift) {
    const QString folder = imageFolderOf(file);
    const auto [text, images] = reportMarkdown(document, folder, thrift == 0 ? 2 : 1);
    ReportFiles files;
    for (const QString& name : images.keys()) {
        files.emplace_back(file.dir().filePath(folder + "/" + name), images[name]);
    }
    files.emplace_back(file.filePath(), text);
    return files;
}

/// The paths of the files that a Markdown report of that name replaces or removes.
QStringList imagesBeside(const QFileInfo& file) {
    static const QRegularExpression ours(R"(\Afigure-\d+\.png\z)");
    const QDir folder(file.dir().filePath(imageFolderOf(file)));
    QStringList paths;
    for (const QString& name : folder.entryList(QDir::Files).filter(ours)) {
        paths << folder.filePath(name);
    }
    return paths;
}

/// Those that the file which is being replaced shows go with it.
void requireNoForeignImages(const QFileInfo& file) {
    const QByteArray replaced = file.isFile() ? readFile(file.filePath(), mostReportBytes) : QByteArray();
    for (const QString& path : imagesBeside(file)) {
        const bool isShown = replaced.contains("_files/" + QFileInfo(path).fileName().toUtf8());
        if (!isShown && QImageReader(path).text("Software") != "Paceline") {
            throw Failure(message("other_kind", "The report's images would replace %1, which is not from a report. "
                                                "Choose another name, or move that file.")
                              .arg(path));
        }
    }
}

/// An earlier report of that name may have had more images, which would be sent along.
void removeOtherImages(const QFileInfo& file, const ReportFiles& files) {
    for (const QString& path : imagesBeside(file)) {
        if (std::ranges::find(files, path, &ReportFiles::value_type::first) == files.end()) {
            QFile::remove(path);
        }
    }
}

qsizetype bytesIn(const ReportFiles& files) {
    return std::accumulate(files.begin(), files.end(), qsizetype(0),
                           [](qsizetype sum, const auto& file) { return sum + file.second.size(); });
}

} // namespace

void writeReport(const QList<RunDirectory>& runs, const QString& path) {
    constexpr int mostThrift = 12;
    const QFileInfo file(path);
    const QString suffix = file.suffix().toLower();
    const bool html = suffix == "html" || suffix == "htm";
    const bool markdown = suffix == "md" || suffix == "markdown";
    if (!html && !markdown && suffix != "pdf") {
        throw Failure(
            message("unknown_format", "%1 names no kind of report. Give a name that ends in .html, .pdf or .md.")
                .arg(path));
    }
    if (file.isDir() || !QFileInfo(file.path()).isDir()) {
        throw Failure(message("cannot_write", "Cannot write %1. Name a file in a folder that exists.").arg(path));
    }
    std::ranges::for_each(runs, [&](const RunDirectory& run) { requireApartFromRuns(run, path); });
    if (markdown) {
        requireNoForeignImages(file);
    }
    if (!html) {
        requireFont();
    }
    ReportSubject subject(runs);
    Measures measures = html ? htmlMeasures : suffix == "pdf" ? pdfMeasures : markdownMeasures;
    ReportFiles files;
    for (; files.empty() || (bytesIn(files) >= mostReportBytes && measures.thrift <= mostThrift); ++measures.thrift) {
        const Document document = reportDocument(subject, measures);
        files = html              ? ReportFiles{{path, reportHtml(document)}}
                : suffix == "pdf" ? ReportFiles{{path, reportPdf(document)}}
                                  : markdownFiles(document, file, measures.thrift);
    }
    for (const auto& [name, bytes] : files) {
        // If this fails, so does the writing, which says why.
        QDir().mkdir(QFileInfo(name).path());
        writeFile(name, bytes);
    }
    if (markdown) {
        removeOtherImages(file, files);
    }
}

} // namespace paceline
