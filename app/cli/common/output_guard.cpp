#include "app/cli/common/output_guard.h"

#include "core/base/message.h"
#include "core/data/formats/safetensors.h"
#include "core/runfile/validation/run_config.h"
#include "core/runfile/yaml/yaml_parser.h"
#include "core/support/files.h"

#include <QFileInfo>
#include <QJsonDocument>
#include <QRegularExpression>

#include <zlib.h>

namespace paceline {
namespace {

/// Reads the first megabyte of a file, and unpacks it if it is gzipped. The result is empty if the file can't be read.
QByteArray readUnpackedStart(const QString& path) {
    constexpr int maxBytes = 1 << 20;
    const std::unique_ptr<gzFile_s, decltype(&gzclose)> file(gzopen(toPath(path).c_str(), "rb"), gzclose);
    if (!file) {
        return {};
    }
    QByteArray start(maxBytes, Qt::Uninitialized);
    const int length = gzread(file.get(), start.data(), maxBytes);
    start.resize(std::max(0, length));
    return start;
}

/// Whether a zip file is a PyTorch file that Paceline has exported, and not one from the user's own torch.save().
bool isExportedTorchFile(const QByteArray& start) {
    constexpr qsizetype firstNameOffset = 30; // The first entry's name follows its zip header.
    constexpr qsizetype pickleOffset = 128;   // An export pads that entry's data to this position.
    // An export's pickle begins with a plain dict, where torch.save() has an OrderedDict or a memo instruction.
    return start.mid(firstNameOffset).startsWith("archive/data.pkl") &&
           start.mid(pickleOffset).startsWith("\x80\x02}(");
}

/// A checkpoint doesn't count, because replacing it would lose the optimiser's state.
bool isExportedModel(const QString& path, const QByteArray& start) {
    const bool isZipFile = start.startsWith("PK\3\4");
    if (isZipFile) {
        return isExportedTorchFile(start);
    }
    const TensorMetadata metadata = readSafetensorsMetadata(toPath(path));
    return metadata.contains("model_schema_hash") && !metadata.contains("paceline_checkpoint");
}

bool isPacelinePdf(const QByteArray& start) {
    // Some versions of Qt write the creator in UTF-16, so the null bytes and the byte-order mark are dropped first.
    return start.startsWith("%PDF-") &&
           QByteArray(start).replace('\0', "").replace("\xfe\xff", "").contains("/Creator (Paceline ");
}

/// An HTML report is known by its head. Its title is translated, but names the program in every language.
bool isHtmlReport(const QByteArray& start) {
    // This matches "<!DOCTYPE html>", then a line with the security policy and a <title> that contains "Paceline".
    static const QRegularExpression head(
        R"(\A<!DOCTYPE html>\n<html lang=[^\n]*Content-Security-Policy[^\n]*<title>[^<]*Paceline)");
    return head.match(QString::fromUtf8(start)).hasMatch();
}

/// A Markdown report is known by its footer, which names the program and its version in every language.
bool isMarkdownReport(const QString& path) {
    constexpr qint64 maxFooterBytes = 500;
    // This matches a "---" rule, then a last line that contains a version, such as "Paceline 1.0".
    static const QRegularExpression footer(R"(\n---\n\n[^\n]*Paceline \d[^\n]*\n*\z)");
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly) || !file.seek(std::max<qint64>(0, file.size() - maxFooterBytes))) {
        return false;
    }
    return footer.match(QString::fromUtf8(file.readAll())).hasMatch();
}

/// A run file is known by its sections. A YAML file with only comments counts too. So does a YAML file that can't be
/// parsed, because the user should see its syntax error.
bool looksLikeRunFile(const QString& path, const QByteArray& start) {
    // These match a name such as "run.yaml", and a top-level key such as "training:".
    static const QRegularExpression yamlName(R"(\.(ya?ml|json)\z)", QRegularExpression::CaseInsensitiveOption);
    static const QRegularExpression section(R"(^(workload|training|ddp|cluster|output):)",
                                            QRegularExpression::MultilineOption);
    if (!path.contains(yamlName)) {
        return QString::fromUtf8(start).contains(section);
    }
    const YamlDocument document = parseYaml(readRunFile(path).text);
    const auto isSection = [](const YamlNode& node) { return (node.key + ":").contains(section); };
    return !document.wasFullyParsed || document.root.isNull() || std::ranges::any_of(document.root.children, isSection);
}

} // namespace

bool isOfKind(const QString& path, OutputKind kind) {
    const QByteArray start = readUnpackedStart(path);
    switch (kind) {
    case OutputKind::Model:
        return isExportedModel(path, start);
    case OutputKind::Csv:
        return start.startsWith("attempt,rank,step,seconds,metric,value\n");
    case OutputKind::Trace:
        return start.startsWith("{\"traceEvents\":[\n");
    case OutputKind::Report:
        return isPacelinePdf(start) || isHtmlReport(start) || isMarkdownReport(path);
    case OutputKind::Chart:
        return start.startsWith("\x89PNG") || start.startsWith("<svg viewBox=\"-") || isPacelinePdf(start);
    case OutputKind::Schema:
        return QJsonDocument::fromJson(start)["title"] == "Paceline run file";
    case OutputKind::RunFile:
        return looksLikeRunFile(path, start);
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
