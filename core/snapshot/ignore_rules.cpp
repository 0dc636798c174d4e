#include "core/snapshot/ignore_rules.h"

#include "core/base/text.h"
#include "core/support/files.h"

#include <QFileInfo>

#include <algorithm>
#include <ranges>

namespace paceline {
namespace {

/// The regular expression for any number of folders, including none.
constexpr const char* anyFoldersExpression = "(?:.*/)?";

/// Translates one token of a glob, other than a ** that is a whole path component, into a regular expression.
QString globTokenToExpression(const QString& token) {
    if (token.startsWith('*')) {
        return "[^/]*";
    }
    if (token == "?") {
        return "[^/]";
    }
    if (token.startsWith("[!")) {
        return "[^/" + token.mid(2);
    }
    if (token.startsWith('[') && token.size() > 1) {
        return token;
    }
    return QRegularExpression::escape(token.startsWith('\\') ? token.mid(1) : token);
}

QString globToExpression(const QString& glob) {
    // A token is ** as a whole path component, a run of stars, ?, a [set], or one character that may be escaped.
    static const QRegularExpression tokens(R"((?<![^/])\*\*(/|\z)|\*+|\?|\[[^\]]+\]|\\?.)");
    QString expression;
    for (const QRegularExpressionMatch& match : tokens.globalMatch(glob)) {
        const QString token = match.captured();
        const bool isDoubleStar = match.hasCaptured(1);
        if (isDoubleStar) {
            expression += token.endsWith('/') ? anyFoldersExpression : ".*";
        } else {
            expression += globTokenToExpression(token);
        }
    }
    return expression;
}

/// The part of a glob before its first wildcard. A glob without wildcards is returned whole, as a folder.
QString literalStartOf(const QString& glob, bool anyDepth) {
    // Matches the * of logs/*.txt, and likewise a ?, a [ or a backslash.
    static const QRegularExpression wildcard(R"([*?\[\\])");
    const qsizetype firstWildcard = glob.indexOf(wildcard);
    if (firstWildcard < 0) {
        return glob + "/";
    }
    return anyDepth ? QString() : glob.first(firstWildcard);
}

IgnoreRules::Rule compileIgnoreRule(const QString& pattern, const QString& folder) {
    IgnoreRules::Rule rule{
        .pattern = pattern, .folder = folder, .foldersOnly = pattern.endsWith('/'), .negated = pattern.startsWith('!')};
    QString glob = pattern;
    if (rule.foldersOnly) {
        glob.chop(1);
    }
    if (rule.negated) {
        glob.remove(0, 1);
    }
    rule.anyDepth = !glob.contains('/');
    if (glob.startsWith('/')) {
        glob.remove(0, 1);
    } else if (glob.startsWith("./")) {
        glob.remove(0, 2);
    }

    const QString start = QRegularExpression::escape(folder + "/") + (rule.anyDepth ? anyFoldersExpression : "");
    rule.expression.setPattern(QRegularExpression::anchoredPattern(start + globToExpression(glob)));
    rule.literalPrefix = folder + "/" + literalStartOf(glob, rule.anyDepth);
    return rule;
}

} // namespace

void IgnoreRules::add(const QStringList& patterns, const QString& folder, const QString& file) {
    // Matches the space that ends "build ", but not the one that ends "build\ ".
    static const QRegularExpression unescapedTrailingSpace(R"((?<!\\)\s+\z)");
    for (QString pattern : patterns) {
        pattern.remove(unescapedTrailingSpace);
        if (pattern.isEmpty() || pattern.startsWith('#')) {
            continue;
        }
        Rule rule = compileIgnoreRule(pattern, folder);
        rule.file = file;
        if (rule.expression.isValid()) {
            rules_.append(rule);
        }
    }
}

void IgnoreRules::addFile(const QString& path, const QString& folder) {
    constexpr qint64 maxBytes = 1 << 20;
    const QFileInfo file(path);
    if (file.isFile() && file.isReadable()) {
        // git accepts any bytes in this file, so one that isn't valid UTF-8 is no error here either.
        const std::string text = plainText(readFile(file.filePath(), maxBytes).toStdString());
        add(QString::fromStdString(text).split('\n'), folder, path);
    }
}

const IgnoreRules::Rule* IgnoreRules::ruleFor(const QString& path, bool isFolder) const {
    for (const Rule& rule : std::views::reverse(rules_)) {
        const bool appliesToKind = isFolder || !rule.foldersOnly;
        if (appliesToKind && path.contains(rule.expression)) {
            return &rule;
        }
    }
    return nullptr;
}

bool IgnoreRules::namesFile(const QString& path) const {
    const Rule* last = ruleFor(path, /*isFolder=*/false);
    const auto namesIt = [&](const Rule& rule) {
        const bool hasName = !rule.pattern.section('/', -1).remove('*').isEmpty();
        return hasName && !rule.negated && path.contains(rule.expression);
    };
    return last != nullptr && !last->negated && std::ranges::any_of(rules_, namesIt);
}

bool IgnoreRules::spellsOut(const QString& folder) const {
    return std::ranges::any_of(
        rules_, [&](const Rule& rule) { return !rule.negated && rule.literalPrefix.startsWith(folder + "/"); });
}

bool IgnoreRules::mayMatchIn(const QString& folder) const {
    const auto reachesByWildcard = [&](const Rule& rule) {
        return !rule.negated && (rule.anyDepth || folder.startsWith(rule.literalPrefix));
    };
    return spellsOut(folder) || std::ranges::any_of(rules_, reachesByWildcard);
}

} // namespace paceline
