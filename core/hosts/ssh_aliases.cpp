#include "core/hosts/ssh_aliases.h"

#include "core/base/message.h"
#include "core/runfile/fields/cluster_names.h"
#include "core/support/files.h"

#include <QDir>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QSet>

#include <glob.h>

namespace paceline {
namespace {

class SshAliasReader {
public:
    void read(const QString& path) {
        const QFileInfo info(path);
        QFile file(path);
        if (!info.isFile() || read_.size() == mostFiles || read_.contains(info.canonicalFilePath()) ||
            !file.open(QIODevice::ReadOnly)) {
            return;
        }
        read_ << info.canonicalFilePath();
        QStringList block;
        for (const QString& line : QString::fromUtf8(file.read(1 << 20)).split('\n')) {
            static const QRegularExpression form(R"(\A\s*(\w+)[\s=]+(.*))");
            const QRegularExpressionMatch match = form.match(line);
            const QString keyword = match.captured(1).toLower();
            const QStringList words = wordsOf(match.captured(2));
            if (keyword == "host") {
                block = words;
                std::ranges::for_each(words, [this](const QString& word) { add(word); });
            } else if (keyword == "match") {
                block.clear();
            } else if (keyword == "include") {
                std::ranges::for_each(words, [this](const QString& word) { include(word); });
            } else if (keyword == "hostname") {
                for (SshAlias& one : aliases) {
                    if (one.hostName.isEmpty() && block.contains(one.alias)) {
                        one.hostName = words.value(0).replace("%h", one.alias);
                    }
                }
            }
        }
    }

    QList<SshAlias> aliases;

private:
    static constexpr qsizetype mostFiles = 256;
    static constexpr qsizetype mostAliases = 2000;

    static QStringList wordsOf(const QString& text) {
        static const QRegularExpression word(R"re("([^"]*)"|'([^']*)'|(\S+))re");
        QStringList words;
        for (const QRegularExpressionMatch& match : word.globalMatch(text)) {
            if (match.captured(3).startsWith('#')) {
                break;
            }
            words << match.captured(match.lastCapturedIndex());
        }
        return words;
    }

    void add(const QString& alias) {
        try {
            if (aliases.size() < mostAliases && SshTarget::parse(alias).host == alias &&
                std::ranges::count(aliases, alias, &SshAlias::alias) == 0) {
                aliases.append({alias});
            }
        } catch (const Failure&) { // A pattern, or a name that a run file couldn't hold.
            return;
        }
    }

    /// As in OpenSSH, a relative name starts in ~/.ssh, wherever the file that has it lies.
    void include(const QString& pattern) {
        glob_t found{};
        const auto release = qScopeGuard([&] { ::globfree(&found); });
        if (::glob(resolvePath(pattern, QDir::homePath() + "/.ssh").toUtf8().constData(), 0, nullptr, &found) == 0) {
            std::for_each_n(found.gl_pathv, found.gl_pathc, [this](const char* path) { read(path); });
        }
    }

    QSet<QString> read_;
};

} // namespace

QList<SshAlias> sshAliases(const QString& file) {
    SshAliasReader reader;
    reader.read(file.isEmpty() ? QDir::homePath() + "/.ssh/config" : file);
    return reader.aliases;
}

} // namespace paceline
