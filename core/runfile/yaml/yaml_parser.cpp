#include "core/runfile/yaml/yaml_parser.h"

#include "core/runfile/yaml/yaml_tree_builder.h"

#include <QRegularExpression>

#include <sstream>
#include <yaml-cpp/yaml.h>

namespace paceline {
namespace {

/// Finds the characters that YAML forbids, but that yaml-cpp reports obscurely or not at all.
Problems characterProblems(const QString& text, bool json) {
    // It matches a line that is indented with a tab, unless the line is blank or a comment.
    static const QRegularExpression tabIndent(R"(\A *\t[ \t]*[^\s#])");
    // It matches a no-break, ideographic or zero-width space that comes before any comment or quote.
    static const QRegularExpression unusualSpace(R"(\A[^#"']*[\x{a0}\x{2007}\x{202f}\x{3000}\x{200b}])");
    static const QRegularExpression controlCharacter(R"([\x00-\x08\x0b\x0e-\x1f])");
    Problems problems;
    int lineNumber = 0;
    for (const QString& line : text.split('\n')) {
        ++lineNumber;
        if (line.contains(controlCharacter)) {
            const Message reason = message("not_text", "This is not a text file. Give a run file in YAML or JSON.");
            return {Problem{.line = lineNumber, .message = reason}};
        }
        if (!json && line.contains(tabIndent)) {
            const Message reason = message("tab", "This line is indented with a tab, which YAML forbids. Use spaces.");
            problems.append({.line = lineNumber, .message = reason});
        } else if (line.contains(unusualSpace)) {
            const Message reason = message("odd_space", "This line has a non-breaking or invisible space, as text "
                                                        "copied from a web page does. Use plain spaces.");
            problems.append({.line = lineNumber, .message = reason});
        }
    }
    return problems;
}

/// Runs yaml-cpp over `bytes`, and puts the tree or the reason why there is none into `document`.
void buildYamlTree(const QByteArray& bytes, bool hasShiftedSurrogates, YamlDocument& document) {
    // At a stray comma, yaml-cpp yields empty documents for ever.
    constexpr int maxDocuments = 9;
    try {
        std::istringstream stream(bytes.toStdString());
        YAML::Parser parser(stream);
        YamlTreeBuilder builder(bytes, hasShiftedSurrogates, document);
        int documents = 0;
        while (parser.HandleNextDocument(builder)) {
            ++documents;
            if (documents > maxDocuments) {
                throw UnreadableYaml{0, message("stray_text", "There is stray text outside the settings. Remove it.")};
            }
        }
        document.wasFullyParsed = true;
    } catch (const UnreadableYaml& error) {
        document.problems.append({.line = error.line, .message = error.reason});
    } catch (const YAML::Exception& error) {
        const Message reason = message("syntax", "This is not valid YAML: %1. Check the indentation, quotes and "
                                                 "brackets here and on the line before.")
                                   .arg(error.msg);
        document.problems.append({.line = error.mark.line + 1, .message = reason});
    }
    document.root.line = 0;
}

} // namespace

YamlDocument parseYaml(const QString& text) {
    // It matches a character that JSON escapes as two halves, such as \ud83d\ude00.
    static const QRegularExpression surrogatePair(R"((?<!\\)\\u[dD]([89abAB]\w\w)\\u[dD]([c-fC-F]\w\w))");
    YamlDocument document;
    document.json = text.trimmed().startsWith('{');

    // Replacing the first hexadecimal digit D by E adds YamlTreeBuilder::surrogateShift to each half of a pair.
    const bool shiftSurrogates = document.json && text.contains(surrogatePair);
    QByteArray bytes = (shiftSurrogates ? QString(text).replace(surrogatePair, R"(\uE\1\uE\2)") : text).toUtf8();
    if (bytes.size() > maxRunFileBytes) {
        document.problems.append(
            {.message = message("too_large", "A run file may have up to 1 MiB. Is this the right file?")});
        return document;
    }
    document.problems = characterProblems(text, document.json);
    if (!document.problems.isEmpty()) {
        return document;
    }
    if (document.json) {
        bytes.replace('\t', ' '); // JSON may be indented with tabs, which yaml-cpp refuses.
    }
    buildYamlTree(bytes, shiftSurrogates, document);
    return document;
}

} // namespace paceline
