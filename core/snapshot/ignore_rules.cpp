#include "core/snapshot/ignore_rules.h"

#include "core/runfile/yaml/text_encoding.h"
#include "core/support/files.h"

#include <QFileInfo>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

QString expressionOf(const QString& pattern) {
    static const QRegularExpression token(R"((?<![^/])\*\*(/|\z)|\*+|\?|\[[^\]]+\]|\\?.)");
    QString expression;
    for (const QRegularExpressionMatch& match : token.globalMatch(pattern)) {
        const QString part = match.captured();
        if (match.hasCaptured(1)) {
            expression += part.endsWith('/') ? "(?:.*/)?" : ".*";
        } else if (part.startsWith('*') || part == "?") {
            expression += part == "?" ? "[^/]" : "[^/]*";
        } else if (part.startsWith('[') && part.size() > 1) {
            expression += part.startsWith("[!") ? "[^/" + part.mid(2) : part;
        } else {
            expression += QRegularExpression::escape(part.startsWith('\\') ? part.mid(1) : part);
        }
    }
    return expression;
}

} // namespace

void IgnoreRules::add(const QStringList& patterns, const QString& folder) {
    static const QRegularExpression trailingSpace(R"((?<!\\)\s+\z)");
    static const QRegularExpression wildcard(R"([*?\[\\])");
    for (QString pattern : patterns) {
        if (pattern.remove(trailingSpace).isEmpty() || pattern.startsWith('#')) {
            continue;
        }
        Rule rule{pattern, folder, {}, {}, pattern.endsWith('/'), pattern.startsWith('!')};
        pattern = pattern.chopped(rule.foldersOnly ? 1 : 0).mid(rule.negated ? 1 : 0);
        const QString anywhere = pattern.contains('/') ? "" : "(?:.*/)?";
        pattern = pattern.mid(pattern.startsWith('/') ? 1 : pattern.startsWith("./") ? 2 : 0);
        rule.paths.setPattern(QRegularExpression::anchoredPattern(QRegularExpression::escape(folder + "/") + anywhere +
                                                                  expressionOf(pattern)));
        const qsizetype fixed = anywhere.isEmpty() ? pattern.indexOf(wildcard) : pattern.contains(wildcard) ? 0 : -1;
        rule.fixedStart = folder + "/" + (fixed < 0 ? pattern + "/" : pattern.first(fixed));
        rule.anyDepth = !anywhere.isEmpty();
        if (rule.paths.isValid()) {
            rules_.append(rule);
        }
    }
}

void IgnoreRules::addFileOf(const QString& folder) {
    if (const QFileInfo file(folder + "/.gitignore"); file.isFile() && file.isReadable()) {
        add(decodeText(readFile(file.filePath(), 1 << 20)).text.split('\n'), folder);
    }
}

const IgnoreRules::Rule* IgnoreRules::ruleFor(const QString& path, bool isFolder) const {
    for (const Rule& rule : std::views::reverse(rules_)) {
        if ((isFolder || !rule.foldersOnly) && path.contains(rule.paths)) {
            return &rule;
        }
    }
    return nullptr;
}

bool IgnoreRules::names(const QString& folder) const {
    return std::ranges::any_of(
        rules_, [&](const Rule& rule) { return !rule.negated && rule.fixedStart.startsWith(folder + "/"); });
}

bool IgnoreRules::mayMatchIn(const QString& folder) const {
    return names(folder) || std::ranges::any_of(rules_, [&](const Rule& rule) {
               return !rule.negated && (rule.anyDepth || folder.startsWith(rule.fixedStart));
           });
}

} // namespace paceline
