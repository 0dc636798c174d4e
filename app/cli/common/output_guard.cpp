#include "app/cli/common/output_guard.h"

#include "core/base/message.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>
#include <QtEndian>

#include <zlib.h>

namespace paceline {
namespace {

constexpr int examinedBytes = 1 << 20;

/// The start of a file, unpacked if it is gzipped.
QByteArray unpackedStart(const QString& path) {
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(toPath(path).c_str(), "rb"), gzclose);
    QByteArray start(examinedBytes, Qt::Uninitialized);
    start.resize(file ? std::max(0, gzread(file.get(), start.data(), examinedBytes)) : 0);
    return start;
}

/// A checkpoint isn't one, since it also holds the optimiser's state.
bool isExportedModel(const QString& path, const QByteArray& start) {
    if (start.startsWith("PK\3\4")) {
        // Where torch.save pickles an OrderedDict or memoises, an export begins a plain dict.
        return start.mid(30).startsWith("archive/data.pkl") && start.mid(128).startsWith("\x80\x02}(");
    }
    constexpr quint64 longestHeader = 100'000'000;
    const quint64 length = start.size() > 8 && start[8] == '{' ? qFromLittleEndian<quint64>(start.constData()) : 0;
    const QByteArray header = readFile(path, 8 + static_cast<qint64>(std::min(length, longestHeader))).mid(8);
    const QJsonObject metadata = QJsonDocument::fromJson(header)["__metadata__"].toObject();
    return metadata.contains("model_schema_hash") && !metadata.contains("paceline_checkpoint");
}

bool isPdfOfOurs(const QByteArray& start) {
    // Qt writes the creator in UTF-16, or in later versions as it is.
    return start.startsWith("%PDF-") &&
           QByteArray(start).replace('\0', "").replace("\xfe\xff", "").contains("/Creator (Paceline ");
}

bool isReportOfOurs(const QString& path, const QByteArray& start) {
    // The titles and footers are translated, but each names the program.
    static const QRegularExpression html(
        R"(\A<!DOCTYPE html>\n<html lang=[^\n]*Content-Security-Policy[^\n]*<title>[^<]*Paceline)");
    static const QRegularExpression markdownEnd(R"(\n---\n\n[^\n]*Paceline \d[^\n]*\n*\z)");
    QFile file(path);
    const bool hasEnd = file.open(QIODevice::ReadOnly) && file.seek(std::max<qint64>(0, file.size() - 500));
    return isPdfOfOurs(start) || html.match(QString::fromUtf8(start)).hasMatch() ||
           (hasEnd && markdownEnd.match(QString::fromUtf8(file.readAll())).hasMatch());
}

/// A YAML file that holds only comments counts too, and so does a broken one, whose error the user should see.
bool isRunFile(const QString& path, const QByteArray& start) {
    static const QRegularExpression name(R"(\.(ya?ml|json)\z)", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression section(R"(^(workload|training|ddp|cluster|output):)",
                                            QRegularExpression::MultilineOption);
    if (!path.contains(name)) {
        return QString::fromUtf8(start).contains(section);
    }
    const YamlDocument document = parseYaml(readRunFile(path).text);
    const auto isSection = [](const YamlNode& node) { return (node.key + ":").contains(section); };
    return !document.readable || document.root.isNull() || std::ranges::any_of(document.root.children, isSection);
}

} // namespace

bool isOfKind(const QString& path, OutputKind kind) {
    const QByteArray start = unpackedStart(path);
    switch (kind) {
    case OutputKind::Model:
        return isExportedModel(path, start);
    case OutputKind::Csv:
        return start.startsWith("attempt,rank,step,seconds,metric,value\n");
    case OutputKind::Trace:
        return start.startsWith("{\"traceEvents\":[\n");
    case OutputKind::Report:
        return isReportOfOurs(path, start);
    case OutputKind::Chart:
        return start.startsWith("\x89PNG") || start.startsWith("<svg viewBox=\"-") || isPdfOfOurs(start);
    case OutputKind::Schema:
        return QJsonDocument::fromJson(start)["title"] == "Paceline run file";
    case OutputKind::RunFile:
        return isRunFile(path, start);
    }
    return false;
}

void requireSameKind(const QString& path, OutputKind kind) {
    const QFileInfo file(path);
    if (file.isFile() && file.size() > 0 && !isOfKind(path, kind)) {
        throw Failure(message("other_kind", "%1 is there already, and is not what this command writes. Choose another "
                                            "name, or replace it with --force.")
                          .arg(path));
    }
}

} // namespace paceline
