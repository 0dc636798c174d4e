#pragma once

#include <QList>
#include <QRegularExpression>

namespace paceline {

/// Patterns as in a .gitignore file.
class IgnoreRules {
public:
    struct Rule {
        QString pattern; ///< As it was written.
        QString folder;
        QString fixedStart; ///< The path that the pattern spells out, up to its first wildcard.
        QRegularExpression paths;
        bool foldersOnly = false;
        bool negated = false;
        bool anyDepth = false; ///< It has no slash, so it matches in any folder.
    };

    /// The patterns are about what lies below `folder`. Later ones win.
    void add(const QStringList& patterns, const QString& folder);
    /// Those of the folder's .gitignore, if it has one.
    void addFileOf(const QString& folder);

    /// The rule that decides about the path, which may be a negated one. Null if there is none.
    [[nodiscard]] const Rule* ruleFor(const QString& path, bool isFolder) const;
    /// Whether a pattern spells out this folder, or something in it.
    [[nodiscard]] bool names(const QString& folder) const;
    [[nodiscard]] bool mayMatchIn(const QString& folder) const;

private:
    QList<Rule> rules_;
};

} // namespace paceline
