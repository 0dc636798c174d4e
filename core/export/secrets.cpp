#include "core/export/secrets.h"

#include "core/support/files.h"

#include <QBitArray>
#include <QDirIterator>
#include <QJsonDocument>
#include <QRegularExpression>

namespace paceline {
namespace {

constexpr qsizetype shortestNamedSecret = 4;
constexpr qsizetype shortestOtherSecret = 8;
constexpr qsizetype shortestPartOfKey = 10;

QRegularExpression anyCase(const QString& pattern) {
    return QRegularExpression(pattern, QRegularExpression::CaseInsensitiveOption);
}

bool looksGenerated(const QString& value) {
    static const QRegularExpression form(R"(\A(?=.*\d)(?=.*[A-Za-z])\S{12,}\z)");
    return value.contains(form);
}

/// HF_TOKEN and --api-key do; tokenizer, max_tokens and pad_token don't; wandb_key does, but not label_key: label.
bool namesSecret(const QString& name, const QString& value) {
    static const QRegularExpression ending =
        anyCase("((?<!pad_|eos_|bos_|unk_|sep_|cls_|mask_)token|secret|pass(word|wd|phrase)?|credentials?|"
                "auth(orization)?|(api|access|secret|private)[_-]?key)$");
    return name.contains(ending) || (name.endsWith("key", Qt::CaseInsensitive) && looksGenerated(value));
}

QString inJsonQuotes(const QString& value) {
    return QString::fromUtf8(QJsonDocument(QJsonArray{value}).toJson(QJsonDocument::Compact)).sliced(2).chopped(2);
}

QString inPythonQuotes(QString value) {
    return value.replace('\\', R"(\\)").replace('\'', R"(\')").replace('\n', R"(\n)");
}

/// Hides each place where `text` has the `length` characters of `secret` from `offset`, with all around it that agrees.
void hide(QBitArray& hidden, const QString& text, const QString& secret, qsizetype offset, qsizetype length) {
    const QStringView part = QStringView(secret).sliced(offset, length);
    for (qsizetype at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
        const auto inText = text.begin() + at;
        const auto inSecret = secret.begin() + offset;
        const auto end = std::mismatch(inText, text.end(), inSecret, secret.end()).first;
        const auto begin =
            std::mismatch(std::reverse_iterator(inText), text.rend(), std::reverse_iterator(inSecret), secret.rend());
        hidden.fill(true, begin.first.base() - text.begin(), end - text.begin());
    }
}

} // namespace

void Secrets::learn(const RunDirectory& run) {
    const QString open = run.name() + '\n' + run.path();
    RunReader(run, RunReader::Depth::SupervisorOnly).readAll([&](const RunUpdate& update) {
        for (const RunUpdate::Part& part : update.parts) {
            for (const QJsonObject& event : part.events) {
                learn(event["settings"], {}, open);
                // Their values are not stored, but this process may have the same.
                for (const QString& name : event["forwarded"].toVariant().toStringList()) {
                    learnVariable(name, qEnvironmentVariable(qPrintable(name)), open);
                }
            }
        }
    });
    for (int attempt = 1; QFileInfo::exists(run.attempt(attempt)); ++attempt) {
        for (QDirIterator patches(QFileInfo(run.patchFile(attempt, 1)).path(), {"*.json"}); patches.hasNext();) {
            learn(QJsonDocument::fromJson(readFile(patches.next()))["settings"], {}, open);
        }
    }
    values_.removeDuplicates();
    keys_.removeDuplicates();
}

/// `open` is text that the report shows in any case.
void Secrets::learn(const QJsonValue& value, const QString& name, const QString& open) {
    for (const QString& key : value.toObject().keys()) {
        name == "env" ? learnVariable(key, value[key].toString(), open) : learn(value[key], key, open);
    }
    QString flag = name;
    for (const QJsonValue entry : value.toArray()) {
        // A script's arguments: --token VALUE, or --token=VALUE.
        const QString word = entry.toString();
        learn(entry, word.startsWith("--") ? name : flag, open);
        flag = word.startsWith('-') && !word.contains('=') ? word : name;
    }
    learnText(name, value.toString());
}

void Secrets::learnVariable(const QString& name, const QString& value, const QString& open) {
    static const QRegularExpression telling = anyCase("(^|_)(token|secret|pass(word|wd)?|auth|key)(_|$)");
    static const QRegularExpression plain(R"(\A(/.*|[A-Za-z][a-z]{0,15}|[A-Z]{1,16})\z)");
    static const QRegularExpression gaps(R"([\s;,&=]+)");
    learnText(name, value);
    if (name.contains(telling)) {
        addSecret(value);
    } else if (!value.contains(plain) && !open.contains(value)) {
        add(value, shortestOtherSecret);
    }
    for (const QString& piece : value.split(gaps)) {
        if (looksGenerated(piece) && !piece.contains(plain) && !open.contains(piece)) {
            addSecret(piece);
        }
    }
}

/// The text may hold names of its own: workload_config is kept as JSON, and a connection string has password=VALUE.
void Secrets::learnText(const QString& name, const QString& value) {
    static const QRegularExpression login(R"(://(?:[^/:@\s]*:([^/@\s]+)|([^/:@\s]{16,}))@)");
    static const QRegularExpression member(R"re("([^"]*)"\s*:\s*(?:("(?:[^"\\]++|\\.)*+")|(\d+)))re");
    static const QRegularExpression assignment(R"(([\w-]+)=([^\s;&]+))");
    if (namesSecret(name, value)) {
        addSecret(value);
    }
    for (const QRegularExpressionMatch& found : login.globalMatch(value)) {
        addSecret(found.captured(1) + found.captured(2));
    }
    if (name != "workload_config") {
        for (const QRegularExpressionMatch& found : assignment.globalMatch(value)) {
            if (namesSecret(found.captured(1), found.captured(2))) {
                addSecret(found.captured(2));
            }
        }
        return;
    }
    for (const QRegularExpressionMatch& found : member.globalMatch(value)) {
        const QString text = QJsonDocument::fromJson("[" + found.captured(2).toUtf8() + "]")[0].toString();
        if (namesSecret(found.captured(1), text) && !text.isEmpty()) {
            addSecret(found.captured(2).sliced(1).chopped(1)); // As it is escaped there.
        }
        learnText(found.captured(1), found.captured(1).endsWith("password") ? text + found.captured(3) : text);
    }
}

void Secrets::addSecret(const QString& value) {
    static const QRegularExpression choice = anyCase(R"(\A(true|false|none|null|auto)\z)");
    if (value.contains(choice)) {
        return;
    }
    add(value, shortestNamedSecret);
    // A path or an address shares its beginning with others.
    if (looksGenerated(value) && !value.startsWith('/') && !value.contains("://")) {
        keys_ << value;
    }
}

/// Also each of its lines, and all as they read inside JSON's quotes and Python's.
void Secrets::add(const QString& value, qsizetype shortest) {
    for (const QString& part : value.split('\n') + QStringList{value, value.simplified()}) {
        if (const QString text = part.trimmed(); text.size() >= shortest) {
            values_ << text << inJsonQuotes(text) << inPythonQuotes(text);
        }
    }
}

QString Secrets::masked(const QString& text) const {
    // All are found before any is replaced, as they may overlap.
    QBitArray hidden(text.size());
    for (const QString& value : values_) {
        hide(hidden, text, value, 0, value.size());
    }
    for (const QString& key : keys_) {
        hide(hidden, text, key, 0, shortestPartOfKey);
        hide(hidden, text, key, key.size() - shortestPartOfKey, shortestPartOfKey);
    }
    QString shown;
    for (qsizetype at = 0; at < text.size(); ++at) {
        if (!hidden[at]) {
            shown += text[at];
        } else if (at == 0 || !hidden[at - 1]) {
            shown += mask;
        }
    }
    return shown;
}

} // namespace paceline
