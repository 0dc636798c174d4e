#pragma once

#include <QList>
#include <QRegularExpression>

namespace paceline {

/// Matches paths against patterns in the syntax of .gitignore. It serves for the project's .gitignore files, and for
/// the settings `workload.runtime.include` and `workload.runtime.exclude`. All paths are absolute.
class IgnoreRules {
public:
    /// One pattern, compiled to a regular expression.
    struct Rule {
        QString pattern = {}; ///< The pattern as it was written.
        QString folder = {};  ///< The pattern applies to what lies below this folder.
        QString file = {};    ///< The ignore file that has the pattern, if one has.
        /// The path that the pattern spells out before its first wildcard. For docs/*.md it is FOLDER/docs/.
        QString literalPrefix = {};
        QRegularExpression expression = {};
        bool foldersOnly = false; ///< The pattern ends in a slash.
        bool negated = false;     ///< The pattern starts with !, so it undoes earlier matches.
        bool anyDepth = false;    ///< The pattern has no slash before its end, so it matches in any subfolder.
    };

    /// Adds patterns that apply below `folder`. Blank lines, comments and invalid patterns are skipped.
    void add(const QStringList& patterns, const QString& folder, const QString& file = {});
    /// Adds the patterns of an ignore file, if it exists. They apply below `folder`.
    void addFile(const QString& path, const QString& folder);
    void addGitignoreOf(const QString& folder) { addFile(folder + "/.gitignore", folder); }

    /// Returns the last rule that matches the path, which may be a negated one. The result is null if none matches.
    [[nodiscard]] const Rule* ruleFor(const QString& path, bool isFolder) const;
    /// Whether the file is matched, and by some pattern that says more of its name than *.
    [[nodiscard]] bool namesFile(const QString& path) const;
    /// Whether some pattern names this folder, or something in it, without using a wildcard to get there.
    [[nodiscard]] bool spellsOut(const QString& folder) const;
    /// Whether some pattern could match a path in this folder. If not, the folder need not be searched.
    [[nodiscard]] bool mayMatchIn(const QString& folder) const;

private:
    QList<Rule> rules_;
};

} // namespace paceline
