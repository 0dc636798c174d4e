#pragma once

#include <QList>
#include <QRegularExpression>

namespace paceline {

/// Patterns as in a .gitignore file.
class IgnoreRules {
public:
    /// The patterns are about what lies below `folder`. Later ones win.
    void add(const QStringList& patterns, const QString& folder);
    /// Those of the folder's .gitignore, if it has one.
    void addFileOf(const QString& folder);

    [[nodiscard]] bool ignores(const QString& path, bool isFolder) const;

private:
    struct Rule {
        QRegularExpression paths;
        bool foldersOnly = false;
        bool negated = false;
    };

    QList<Rule> rules_;
};

} // namespace paceline
