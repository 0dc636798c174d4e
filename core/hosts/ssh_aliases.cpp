#include "core/hosts/ssh_aliases.h"

#include "core/base/message.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSet>

#include <glob.h>
#include <span>

namespace paceline {
namespace {

/// Collects the aliases of SSH configuration files. It understands only Host, Match, HostName and Include.
class SshAliasReader {
public:
    void readConfig(const QString& path) {
        const QFileInfo info(path);
        if (!info.isFile() || visitedFiles_.size() == maxFiles || visitedFiles_.contains(info.canonicalFilePath())) {
            return;
        }
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly)) {
            return;
        }
        visitedFiles_ << info.canonicalFilePath();
        QStringList blockAliases; // The names on the Host line that began the current block.
        for (const QString& line : QString::fromUtf8(file.read(maxFileBytes)).split('\n')) {
            // Matches "HostName gpu1.example.com" and "Port=2222".
            static const QRegularExpression keywordAndValue(R"(\A\s*(\w+)[\s=]+(.*))");
            const QRegularExpressionMatch match = keywordAndValue.match(line);
            const QString keyword = match.captured(1).toLower();
            const QStringList words = splitWords(match.captured(2));
            if (keyword == "host") {
                blockAliases = words;
                addAliases(words);
            } else if (keyword == "match") {
                blockAliases.clear();
            } else if (keyword == "include") {
                for (const QString& pattern : words) {
                    includeFiles(pattern);
                }
            } else if (keyword == "hostname") {
                setHostName(blockAliases, words.value(0));
            }
        }
    }

    [[nodiscard]] const QList<SshAlias>& aliases() const { return aliases_; }

private:
    static constexpr qsizetype maxFiles = 256;
    static constexpr qint64 maxFileBytes = 1 << 20;
    static constexpr qsizetype maxAliases = 2000;

    /// Splits at spaces outside quotes, and stops at a comment.
    static QStringList splitWords(const QString& text) {
        // Matches "my host", 'my host' and gpu1.
        static const QRegularExpression word(R"re("([^"]*)"|'([^']*)'|(?<unquoted>\S+))re");
        QStringList words;
        for (const QRegularExpressionMatch& match : word.globalMatch(text)) {
            if (match.captured("unquoted").startsWith('#')) {
                break;
            }
            words << match.captured(match.lastCapturedIndex());
        }
        return words;
    }

    /// False for a pattern, and for any name that a run file's `ssh` couldn't hold.
    static bool isPlainName(const QString& name) {
        try {
            return SshTarget::parse(name).host == name;
        } catch (const Failure&) {
            return false;
        }
    }

    void addAliases(const QStringList& names) {
        for (const QString& name : names) {
            const bool isNew = std::ranges::count(aliases_, name, &SshAlias::alias) == 0;
            if (aliases_.size() < maxAliases && isNew && isPlainName(name)) {
                aliases_.append({name});
            }
        }
    }

    /// As in OpenSSH, the first HostName for an alias wins, and %h stands for the alias.
    void setHostName(const QStringList& blockAliases, const QString& hostName) {
        for (SshAlias& entry : aliases_) {
            if (entry.hostName.isEmpty() && blockAliases.contains(entry.alias)) {
                entry.hostName = QString(hostName).replace("%h", entry.alias);
            }
        }
    }

    /// As in OpenSSH, a relative pattern starts in ~/.ssh, wherever the including file is.
    void includeFiles(const QString& pattern) {
        glob_t found{};
        const auto freeFound = qScopeGuard([&] { ::globfree(&found); });
        const QByteArray absolutePattern = resolvePath(pattern, QDir::homePath() + "/.ssh").toUtf8();
        if (::glob(absolutePattern.constData(), 0, nullptr, &found) != 0) {
            return;
        }
        for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
            readConfig(path);
        }
    }

    QList<SshAlias> aliases_;
    QSet<QString> visitedFiles_;
};

} // namespace

QList<SshAlias> sshAliases(const QString& file) {
    SshAliasReader reader;
    reader.readConfig(file.isEmpty() ? QDir::homePath() + "/.ssh/config" : file);
    return reader.aliases();
}

} // namespace paceline
